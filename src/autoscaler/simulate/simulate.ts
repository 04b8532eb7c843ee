// Replays a load against a FederatedHPA, with the calculator that the controller uses.
import { Failure, type Warn } from '../../base/errors.ts';
import { decide, historyAfter, type ScaleDecision } from '../calculator/decide.ts';
import type { Fixes } from '../calculator/defects.ts';
import { firstHistory } from '../calculator/history.ts';
import type { LoadSeries } from './load-file.ts';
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

/** When a decision is made. */
interface Moment {
  seconds: number;
  /** The index of the load's row that holds then. */
  row: number;
}

export interface Tick extends Moment {
  /** After the decision. */
  replicas: number;
  change: number;
  /** For how long usage stays over the target, if the load and the replicas stay as they are. */
  secondsShort: number;
}

function inputFor(
  { autoscaler, metrics, sampleDelay }: Scenario & Delays,
  pods: Pod[],
  totalOf: (metric: Metric) => bigint,
  now: number,
): AutoscalerInput {
  const replicas = pods.length;
  const ready = pods.filter(isReady);
  const samplesOf = (metric: Metric) => {
    const value = totalOf(metric);
    if (!isPerPod(metric)) return { samples: [{ value }] };
    const share = value / BigInt(ready.length || 1);
    const since = now - sampleDelay;
    return { samples: ready.map(({ metadata }) => ({ pod: metadata.name, value: share, since })) };
  };
  const member = { name: 'all', assigned: replicas, pods, metrics: metrics.map(samplesOf) };
  return { autoscaler, metrics, current: replicas, isDuplicated: false, members: [member] };
}

const inOneCluster = (metric: Metric) => ({
  ...metric,
  spec: { ...metric.spec, member: undefined },
});

/** One for each row, and one every period in a gap between rows. */
function* momentsOf({ seconds: times }: LoadSeries): Generator<Moment> {
  for (const [row, seconds] of times.entries()) {
    const gap = (times[row + 1] ?? seconds) - seconds;
    const length = gap > LONGEST_GAP ? Math.ceil(gap / PERIOD) : 1;
    for (let step = 0; step < length; step += 1) yield { seconds: seconds + step * PERIOD, row };
  }
}

/** The Ready pods that would bring every metric to its target. */
function podsNeeded({ metricResults }: ScaleDecision, pods: Pod[]): number {
  const ready = pods.filter(isReady).length;
  const needs = metricResults.map(({ metric, proposal }) => {
    const isOverAllPods = !isPerPod(metric) && proposal?.current.averageValue !== undefined;
    return (proposal?.ratio ?? 0) * (isOverAllPods ? pods.length : ready);
  });
  return Math.max(0, ...needs);
}

/** A year has two million ticks, so each is made only when it is asked for. */
export function* simulate(
  given: Scenario & Delays,
  load: LoadSeries,
  fixes: Fixes,
  warn: Warn,
): Generator<Tick> {
  const scenario = { ...given, metrics: given.metrics.map(inOneCluster) };
  const { replicas, podSpec: spec, podStartup: startup } = scenario;
  if (replicas === 0) warn('the workload has no replicas, which switches scaling off');
  const start = load.seconds[0] ?? 0;
  let history = firstHistory(replicas, 0);
  let started = firstPods(replicas, spec);
  for (const { seconds, row } of momentsOf(load)) {
    const now = Math.round((seconds - start) * 1000);
    const pods = started.map((each) => podAt(each, now));
    const totalOf = ({ name }: Metric) => load.totals.get(name)?.[row] ?? 0n;
    const input = inputFor(scenario, pods, totalOf, now);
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
    yield {
      seconds,
      row,
      replicas: decision.desired,
      change: decision.desired - pods.length,
      secondsShort: timeUntilReady(started, podsNeeded(decision, pods), now) / 1000,
    };
  }
}
