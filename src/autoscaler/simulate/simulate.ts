// Replays a load against a FederatedHPA, with the calculator that the controller uses.
import { Failure, type Warn } from '../../base/errors.ts';
import { decide, historyAfter } from '../calculator/decide.ts';
import type { Fixes } from '../calculator/defects.ts';
import { firstHistory } from '../calculator/history.ts';
import type { LoadRow } from './load-file.ts';
import { isPerPod, type Metric } from '../calculator/metrics.ts';
import type { AutoscalerInput } from '../calculator/autoscaler-input.ts';
import type { Autoscaler, Pod, PodSpec } from '../schemas.ts';

const PERIOD = 15;
const LONGEST_GAP = 30;
const LONG_AGO = '1960-01-01T00:00:00Z';

export interface Scenario {
  autoscaler: Autoscaler;
  metrics: Metric[];
  replicas: number;
  podSpec: PodSpec;
}

export interface Tick extends LoadRow {
  /** After the decision. */
  replicas: number;
  change: number;
  /** The highest usage over target, before the decision. */
  ratio: number;
  /** False for a decision that fills a gap between rows. */
  isRow: boolean;
}

function inputFor(
  { autoscaler, metrics, podSpec }: Scenario,
  replicas: number,
  { totals }: LoadRow,
): AutoscalerInput {
  const status = {
    phase: 'Running',
    startTime: LONG_AGO,
    conditions: [{ type: 'Ready', status: 'True' }],
  };
  const pods = Array.from({ length: replicas }, (_, index): Pod => ({
    metadata: { name: `${index}` },
    spec: podSpec,
    status,
  }));
  const samplesOf = (metric: Metric) => {
    const value = totals.get(metric.name) ?? 0n;
    if (!isPerPod(metric)) return { samples: [{ value }] };
    return {
      samples: pods.map(({ metadata }) => ({
        pod: metadata.name,
        value: value / BigInt(replicas),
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

export function simulate(scenario: Scenario, rows: LoadRow[], fixes: Fixes, warn: Warn): Tick[] {
  let { replicas } = scenario;
  if (replicas === 0) warn('the workload has no replicas, which switches scaling off');
  let history = firstHistory(replicas, (rows[0]?.seconds ?? 0) * 1000);
  return withGapsFilled(rows).map((row) => {
    const now = row.seconds * 1000;
    const input = inputFor(scenario, replicas, row);
    const decision = decide(input, fixes, history, now);
    const problems = decision.metricResults.flatMap(({ metric, problem }) =>
      problem ? `${metric.name}: ${problem}` : [],
    );
    if (problems.length === scenario.metrics.length) {
      throw new Failure(`no metric can be worked out: ${problems.join('; ')}`);
    }
    problems.forEach((problem) => warn(problem));
    history = historyAfter(decision, input, now);
    const change = decision.desired - replicas;
    replicas = decision.desired;
    return {
      ...row,
      replicas,
      change,
      ratio: Math.max(0, ...decision.metricResults.map(({ proposal }) => proposal?.ratio ?? 0)),
    };
  });
}
