// The preview of an undo.
import { Failure } from '../../base/errors.ts';
import { describeWorkloadOf, type Binding } from '../../karmada/api/binding.ts';
import { moveFrom, predictOrAssume, type Move } from '../../moves/move.ts';
import { emptiedClusterRisks } from '../../moves/risks.ts';
import { withTrigger } from '../../moves/trigger.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { withClusters, withoutCluster, withoutEviction } from '../protocol/edits.ts';
import { evictionFrom, taskFor } from '../protocol/eviction.ts';
import { nextStep } from '../protocol/next-step.ts';
import type { Observation } from '../protocol/observation.ts';
import { predictRelocation, type PredictedRelocation } from './relocation.ts';

export function planUndo(
  observation: Observation,
  cluster: string,
  clusterState: ClusterState | undefined,
): Move {
  const { binding } = observation;
  const predicted = predictUndo(binding, cluster, clusterState);
  const unchanged = moveFrom(binding, predictOrAssume(binding, clusterState));
  const relocate = () =>
    predicted instanceof Failure ? { next: binding, vacated: [] } : predicted;
  const step = nextStep(observation, cluster, { kind: 'undo', relocate });
  if (step.kind === 'refuse') return { ...unchanged, refusal: step.failure };
  if (predicted instanceof Failure) return { ...unchanged, refusal: predicted };
  const move = moveFrom(binding, predicted.prediction);
  return {
    ...move,
    risks: [...move.risks, ...emptiedClusterRisks(move)],
    dependsOnRoom: false,
  };
}

/** Fails if the scheduler would take the old copy away again. */
export function predictUndo(
  binding: Binding,
  cluster: string,
  clusterState: ClusterState | undefined,
): PredictedRelocation | Failure {
  const eviction = evictionFrom(binding, cluster);
  const adopted = [
    ...withoutCluster(binding.spec.clusters, cluster),
    { name: cluster, replicas: eviction?.task.replicas },
  ];
  const lifted = withoutEviction(binding, cluster);
  const restored = withClusters(
    lifted,
    (eviction?.progress.before ?? adopted).filter(({ name }) => !taskFor(lifted, name)),
  );
  // Only a fresh scheduling goes back to an earlier affinity group.
  const found = [restored, withTrigger(restored)]
    .map((next) => predictRelocation(binding, next, clusterState))
    .find(({ prediction }) => prediction.after.some(({ name }) => name === cluster));
  const workload = describeWorkloadOf(binding);
  return (
    found ??
    new Failure(`${workload} cannot go back to ${cluster}: the scheduler would take it off again`, {
      hint: '`why` shows what keeps that cluster out',
    })
  );
}
