// Asks the scheduler model what a change to a binding would lead to.
import type { Binding } from '../../karmada/api/binding.ts';
import { predictOrAssume } from '../../moves/move.ts';
import type { Observation } from '../../moves/observation.ts';
import { vacatedClusters } from '../../moves/risks.ts';
import { withGroupChange, type GroupChange } from '../../moves/step.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { predict, type Prediction } from '../../scheduler/predict.ts';
import { withEvictions } from '../protocol/edits.ts';
import type { Relocation } from '../protocol/relocate.ts';

export type PredictedRelocation = Relocation & { prediction: Prediction };

export function predictRelocation(
  { binding, clusterState }: Observation,
  next: Binding,
  group?: GroupChange,
): PredictedRelocation {
  const prediction = predictOrAssume(withGroupChange(next, group), clusterState);
  const before = binding.spec.clusters ?? [];
  // With no preview, or no certain one, it might leave any of them.
  const after = prediction.uncertainties.length > 0 ? [] : prediction.after;
  return {
    next,
    group,
    prediction,
    keepsCopiesOn: [],
    keepsDataOn: vacatedClusters({ before, after }),
  };
}

/** For questions of "what if", where the settings make no difference. */
export function asIfEvicted(binding: Binding, clusters: readonly string[]): Binding {
  const settings = {
    reason: 'ManualEviction',
    purge: 'Gracefully',
    gracePeriodSeconds: 0,
  } as const;
  return withEvictions(
    binding,
    clusters.map((cluster) => ({ cluster, ...settings })),
    0,
  );
}

/** Whether it could still be scheduled if the cluster that holds most of it failed. */
export function hasFallback(binding: Binding, clusterState: ClusterState): boolean {
  const [largest] = (binding.spec.clusters ?? []).toSorted(
    (a, b) => (b.replicas ?? 0) - (a.replicas ?? 0),
  );
  return (
    largest !== undefined && !predict(asIfEvicted(binding, [largest.name]), clusterState).failure
  );
}

/** The binding once the scheduler has done as predicted. */
export function asScheduled(binding: Binding, { after, passes }: Prediction): Binding {
  const group = passes.at(-1)?.decisive.request.group?.affinityName;
  const status = { ...binding.status, ...(group && { schedulerObservingAffinityName: group }) };
  const spec = {
    ...binding.spec,
    clusters: after.map((target) => ({ ...target })),
    rescheduleTriggeredAt: undefined,
  };
  return { ...binding, spec, status };
}
