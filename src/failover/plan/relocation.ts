// Asks the scheduler model what an eviction would lead to.
import { Failure } from '../../base/errors.ts';
import type { Binding } from '../../karmada/api/binding.ts';
import { predictOrAssume } from '../../moves/move.ts';
import { vacatedClusters } from '../../moves/risks.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { predict, type Prediction } from '../../scheduler/predict.ts';
import { withEviction, type EvictionSpec } from '../protocol/edits.ts';
import { DEFAULT_GRACE_SECONDS, purgeModeNamed } from '../protocol/eviction.ts';
import type { EvictionOverrides, Relocation } from '../protocol/next-step.ts';
import { preservedState } from '../protocol/state-preservation.ts';

export type PredictedRelocation = Relocation & { prediction: Prediction };

/** The policy's settings, where the user has not overridden them. */
export function evictionSpecFor(
  binding: Binding,
  cluster: string,
  reason: EvictionSpec['reason'],
  overrides: EvictionOverrides = {},
): EvictionSpec {
  const policy = binding.spec.failover?.application;
  const purge = overrides.purge ?? purgeModeNamed(policy?.purgeMode) ?? 'Gracefully';
  // Karmada would inject state into a running replacement at a graceful purge, long after it is due.
  const state = purge === 'Directly' ? preservedState(binding, cluster) : undefined;
  return {
    reason,
    purge,
    gracePeriodSeconds:
      overrides.gracePeriodSeconds ?? policy?.gracePeriodSeconds ?? DEFAULT_GRACE_SECONDS,
    deleteData: overrides.deleteData,
    state: state instanceof Failure ? undefined : state,
  };
}

export function predictRelocation(
  binding: Binding,
  next: Binding,
  clusterState: ClusterState | undefined,
): PredictedRelocation {
  const prediction = predictOrAssume(next, clusterState);
  const before = binding.spec.clusters ?? [];
  // With no preview, or no certain one, it might leave any of them.
  const after = prediction.uncertainties.length > 0 ? [] : prediction.after;
  return { next, prediction, vacated: vacatedClusters({ before, after }) };
}

/** For questions of "what if", where the settings make no difference. */
export function asIfEvicted(binding: Binding, clusters: readonly string[]): Binding {
  const evictionSpec = {
    reason: 'ManualEviction',
    purge: 'Gracefully',
    gracePeriodSeconds: 0,
  } as const;
  return clusters.reduce(
    (current, cluster) => withEviction(current, cluster, evictionSpec, 0),
    binding,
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
