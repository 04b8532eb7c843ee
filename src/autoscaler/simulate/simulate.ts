// Replays a load against a FederatedHPA, with the calculator that the controller uses.
import { Failure, type Warn } from '../../base/errors.ts';
import { decide, historyAfter, type Decision } from '../calculator/decide.ts';
import type { Fixes } from '../calculator/defects.ts';
import { firstHistory } from '../calculator/history.ts';
import type { LoadRow } from './load-file.ts';
import { isPerPod, type Metric } from '../calculator/metrics.ts';
import type { AutoscalerInput } from '../calculator/autoscaler-input.ts';
import { isReady } from '../calculator/pods.ts';
import type { Autoscaler, Pod, PodSpec } from '../schemas.ts';
import { firstPods, podAt, resized, timeUntilReady } from './pods.ts';

const PERIOD = 15;
const LONGEST_GAP = 30;

export interface Scenario {
  autoscaler: Autoscaler;
  metrics: Metric[];
  replicas: number;
  podSpec: PodSpec;
}

/** In milliseconds. */
export interface Delays {
  /** From a decision until its new pods are Ready, and take their share of the load. */
  podStartup: number;
  /** From then until their CPU samples count. */
  sampleDelay: number;
}

export interface Tick extends LoadRow {
  /** After the decision. */
  replicas: number;
  change: number;
  /** For how long usage stays over the target, if the load and the replicas stay as they are. */
  secondsShort: number;
  /** False for a decision that fills a gap between rows. */
  isRow: boolean;
}

function inputFor(
  { autoscaler, metrics, sampleDelay }: Scenario & Delays,
  pods: Pod[],
  { totals }: LoadRow,
  now: number,
): AutoscalerInput {
  const replicas = pods.length;
  const ready = pods.filter(isReady);
  const samplesOf = (metric: Metric) => {
    const value = totals.get(metric.name) ?? 0n;
    if (!isPerPod(metric)) return { samples: [{ value }] };
    return {
      samples: ready.map(({ metadata }) => ({
        pod: metadata.name,
        value: value / BigInt(ready.length),
        since: now - sampleDelay,
      })),
    };
  };
  const member = { name: 'all', assigned: replicas, pods, metrics: metrics.map(samplesOf) };
  const inOneCluster = metrics.map((metric) => ({
    ...metric,
    spec: { ...metric.spec, member: undefined },
  }));
  return {
    autoscaler,
    metrics: inOneCluster,
    current: replicas,
    isDuplicated: false,
    members: [member],
  };
}

function withGapsFilled(rows: LoadRow[]): (LoadRow & { isRow: boolean })[] {
  return rows.flatMap((row, index) => {
    const gap = (rows[index + 1]?.seconds ?? row.seconds) - row.seconds;
    const length = gap > LONGEST_GAP ? Math.ceil(gap / PERIOD) : 1;
    return Array.from({ length }, (_, step) => ({
      ...row,
      seconds: row.seconds + step * PERIOD,
      isRow: step === 0,
    }));
  });
}

/** The Ready pods that would bring every metric to its target. */
function podsNeeded({ metricResults }: Decision, pods: Pod[]): number {
  const ready = pods.filter(isReady).length;
  const needs = metricResults.map(({ metric, proposal }) => {
    const isOverAllPods = !isPerPod(metric) && proposal?.current.averageValue !== undefined;
    return (proposal?.ratio ?? 0) * (isOverAllPods ? pods.length : ready);
  });
  return Math.max(0, ...needs);
}

export function simulate(
  scenario: Scenario & Delays,
  rows: LoadRow[],
  fixes: Fixes,
  warn: Warn,
): Tick[] {
  const { replicas, podSpec: spec, podStartup: startup } = scenario;
  if (replicas === 0) warn('the workload has no replicas, which switches scaling off');
  const start = rows[0]?.seconds ?? 0;
  let history = firstHistory(replicas, 0);
  let started = firstPods(replicas, spec);
  return withGapsFilled(rows).map((row) => {
    const now = Math.round((row.seconds - start) * 1000);
    const pods = started.map((each) => podAt(each, now));
    const input = inputFor(scenario, pods, row, now);
    const decision = decide(input, fixes, history, now);
    const problems = decision.metricResults.flatMap(({ metric, problem }) =>
      problem ? `${metric.name}: ${problem}` : [],
    );
    if (problems.length === scenario.metrics.length) {
      throw new Failure(`no metric can be worked out: ${problems.join('; ')}`);
    }
    problems.forEach((problem) => warn(problem));
    history = historyAfter(decision, input, now);
    started = resized(started, decision.desired, { spec, now, startup });
    return {
      ...row,
      replicas: decision.desired,
      change: decision.desired - pods.length,
      secondsShort: timeUntilReady(started, podsNeeded(decision, pods), now) / 1000,
    };
  });
}
