// One cluster's pods and usage, apart from the rest of the fleet.
import type { AutoscalerInput, MemberInput } from '../calculator/autoscaler-input.ts';
import { total, type Proposal } from '../calculator/calculator-input.ts';
import { decide } from '../calculator/decide.ts';
import { FIXES } from '../calculator/defects.ts';
import { NO_HISTORY } from '../calculator/history.ts';
import { describeAmount, describeMetric, isPerPod, type Metric } from '../calculator/metrics.ts';
import { oldPodsIn } from '../calculator/overlap.ts';
import { isGone, isReady, stateOf, type PodState } from '../calculator/pods.ts';

export interface MetricUsage {
  metric: Metric;
  /** In words, as in "80%". */
  current?: string;
  /** Usage over target. Only a metric of pods has one for a single cluster. */
  ratio?: number;
}

export interface ClusterUsage {
  name: string;
  replicas: number;
  pods: Record<Exclude<PodState, 'ignored'>, number>;
  /** Of its pods, those that a move keeps running beyond its share. */
  oldPods: number;
  /** One for each metric, in order. */
  usage: MetricUsage[];
  /** Why its pods, or else one of its metrics, could not be read. */
  leftOut?: string;
}

export function describeCurrent(metric: Metric, { current }: Proposal): string {
  if (current.averageUtilization !== undefined) return `${current.averageUtilization}%`;
  return describeAmount(metric.name, current.value ?? current.averageValue ?? 0n);
}

/** As the first metric of pods sees them. */
function podStates(member: MemberInput, metrics: Metric[], now: number): PodState[] {
  const pods = member.pods.filter((pod) => !isGone(pod));
  const index = metrics.findIndex(isPerPod);
  const metric = metrics[index];
  if (!metric) return pods.map((pod) => (isReady(pod) ? 'ready' : 'unready'));
  const samples = new Map(member.metrics[index]?.samples.map((sample) => [sample.pod, sample]));
  return pods.map((pod) => stateOf(pod, samples.get(pod.metadata.name), metric, now));
}

/** What the metrics would say if this member were the only one. */
function usageIn(member: MemberInput, input: AutoscalerInput, now: number): MetricUsage[] {
  // A count outside the bounds would be decided without looking at any metric.
  const spec = { ...input.autoscaler.spec, minReplicas: 0, maxReplicas: Infinity };
  const autoscaler = { ...input.autoscaler, spec };
  const members = [
    member.oldCopy ? { ...member, assigned: input.current, oldCopy: undefined } : member,
  ];
  const alone = { ...input, autoscaler, members, obstacle: undefined };
  const { metricResults } = decide(alone, FIXES.corrected, NO_HISTORY, now);

  return input.metrics.map((metric, index) => {
    if (isPerPod(metric)) {
      const proposal = metricResults[index]?.proposal;
      const current = proposal && describeCurrent(metric, proposal);
      return { metric, current, ratio: proposal?.ratio };
    }
    const values = member.metrics[index]?.samples.map(({ value }) => value) ?? [];
    const current = values.length > 0 ? describeAmount(metric.name, total(values)) : undefined;
    return { metric, current };
  });
}

export function clusterUsage(
  member: MemberInput,
  input: AutoscalerInput,
  now: number,
): ClusterUsage {
  const states = podStates(member, input.metrics, now);
  const countOf = (state: PodState) => states.filter((each) => each === state).length;
  const [unreadMetric] = input.metrics.flatMap((metric, index) => {
    const readError = member.metrics[index]?.readError;
    return readError ? `for ${describeMetric(metric)}, ${readError}` : [];
  });
  return {
    name: member.name,
    replicas: member.assigned ?? 0,
    pods: {
      ready: countOf('ready'),
      warming: countOf('warming'),
      unready: countOf('unready'),
      missing: countOf('missing'),
    },
    oldPods: oldPodsIn(member),
    usage: usageIn(member, input, now),
    leftOut: member.readError ?? unreadMetric,
  };
}
