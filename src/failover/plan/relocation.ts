// Asks the scheduler model what an eviction, or its undoing, would lead to.
import { Failure } from '../../base/errors.ts';
import { describeWorkload, type Binding } from '../../karmada/api/binding.ts';
import { vacatedClusters } from '../../moves/risks.ts';
import { foresee } from '../../moves/move.ts';
import { predict, type Prediction, type World } from '../../scheduler/predict.ts';
import { evicted, placedOn, released, triggered, without, type Terms } from '../protocol/edits.ts';
import { DEFAULT_GRACE_SECONDS, evictionFrom, purgeModeNamed, taskFor } from '../protocol/eviction.ts';
import type { Amendment, Relocation } from '../protocol/next-step.ts';
import { preservedState } from '../protocol/state-preservation.ts';

export type Forecast = Relocation & { prediction: Prediction };

/** The policy's terms, where the user has not overridden them. */
export function termsFor(
  binding: Binding,
  cluster: string,
  reason: Terms['reason'],
  amendment: Amendment = {},
): Terms {
  const policy = binding.spec.failover?.application;
  const purge = amendment.purge ?? purgeModeNamed(policy?.purgeMode) ?? 'Gracefully';
  // Karmada would inject state into a running replacement at a graceful purge, long after it is due.
  const state = purge === 'Directly' ? preservedState(binding, cluster) : undefined;
  return {
    reason,
    purge,
    gracePeriodSeconds:
      amendment.gracePeriodSeconds ?? policy?.gracePeriodSeconds ?? DEFAULT_GRACE_SECONDS,
    deleteData: amendment.deleteData,
    state: state instanceof Failure ? undefined : state,
  };
}

export function forecast(binding: Binding, next: Binding, world: World | undefined): Forecast {
  const prediction = foresee(next, world);
  const before = binding.spec.clusters ?? [];
  // With no preview, or no certain one, it might leave any of them.
  const after = prediction.doubts.length > 0 ? [] : prediction.after;
  return { next, prediction, vacated: vacatedClusters({ before, after }) };
}

/** For questions of "what if", where the terms make no difference. */
export function asIfEvicted(binding: Binding, clusters: readonly string[]): Binding {
  const terms = { reason: 'ManualEviction', purge: 'Gracefully', gracePeriodSeconds: 0 } as const;
  return clusters.reduce((current, cluster) => evicted(current, cluster, terms, 0), binding);
}

/** Whether it could still be scheduled if the cluster that holds most of it failed. */
export function hasFallback(binding: Binding, world: World): boolean {
  const [largest] = (binding.spec.clusters ?? []).toSorted(
    (a, b) => (b.replicas ?? 0) - (a.replicas ?? 0),
  );
  return largest !== undefined && !predict(asIfEvicted(binding, [largest.name]), world).impasse;
}

/** The binding once the scheduler has done as predicted. */
export function settled(binding: Binding, { after, passes }: Prediction): Binding {
  const group = passes.at(-1)?.decisive.request.group?.affinityName;
  const status = { ...binding.status, ...(group && { schedulerObservingAffinityName: group }) };
  const spec = {
    ...binding.spec,
    clusters: after.map((target) => ({ ...target })),
    rescheduleTriggeredAt: undefined,
  };
  return { ...binding, spec, status };
}

/** Fails if the scheduler would take the old copy away again. */
export function forecastUndo(
  binding: Binding,
  cluster: string,
  world: World | undefined,
): Forecast | Failure {
  const eviction = evictionFrom(binding, cluster);
  const adopted = [
    ...without(binding.spec.clusters, cluster),
    { name: cluster, replicas: eviction?.task.replicas },
  ];
  const lifted = released(binding, cluster);
  const restored = placedOn(
    lifted,
    (eviction?.progress.before ?? adopted).filter(({ name }) => !taskFor(lifted, name)),
  );
  // Only a fresh scheduling goes back to an earlier affinity group.
  const found = [restored, triggered(restored)]
    .map((next) => forecast(binding, next, world))
    .find(({ prediction }) => prediction.after.some(({ name }) => name === cluster));
  const workload = describeWorkload(binding.spec.resource);
  return (
    found ??
    new Failure(`${workload} cannot go back to ${cluster}: the scheduler would take it off again`, {
      hint: '`why` shows what keeps that cluster out',
    })
  );
}
