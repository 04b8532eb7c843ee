// Warns where the replicas that an autoscaler wants will not run.
import { count } from '../../base/text.ts';
import { failedScheduledCondition, type Binding } from '../../karmada/api/binding.ts';
import { describePlacement } from '../../karmada/api/targets.ts';
import { findCondition } from '../../kube/objects.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { predict } from '../../scheduler/predict.ts';
import type { AutoscalerInput } from '../calculator/autoscaler-input.ts';
import { isGone } from '../calculator/pods.ts';

/** What the scheduler has recorded of the present count. */
export function notScheduled(binding: Binding): string[] {
  const failed = failedScheduledCondition(binding);
  if (!failed) return [];
  const { replicas = 0, clusters = [] } = binding.spec;
  const outcome = clusters.length > 0 ? `stays at ${describePlacement(clusters)}` : 'runs nowhere';
  const cause = [failed.reason, failed.message].filter(Boolean).join(': ');
  return [`${count(replicas, 'replica')} cannot be scheduled (${cause}), so it ${outcome}`];
}

/** What the scheduler would make of a higher count. */
export function notSchedulable(
  binding: Binding,
  replicas: number,
  clusterState: ClusterState,
): string[] {
  if (replicas <= (binding.spec.replicas ?? 0)) return [];
  const { failure } = predict({ ...binding, spec: { ...binding.spec, replicas } }, clusterState);
  if (!failure) return [];
  return [
    `by the clusters' resource summaries, ${count(replicas, 'replica')} cannot be scheduled: ${failure.message}`,
  ];
}

/** Karmada does not look for room for a Duplicated workload, or for static weights. */
export function podsWithoutNode({ members }: AutoscalerInput): string[] {
  return members.flatMap(({ name, assigned, pods }) => {
    const { length } = pods.filter(
      (pod) =>
        !isGone(pod) && findCondition(pod.status?.conditions, 'PodScheduled')?.status === 'False',
    );
    if (assigned === undefined || length === 0) return [];
    return [`${count(length, 'pod')} in ${name} cannot be scheduled to a Node`];
  });
}
