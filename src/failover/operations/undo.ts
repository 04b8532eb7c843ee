// What `failover undo` does to one binding.
import { Failure } from '../../base/errors.ts';
import { isPlacedOn, type Binding } from '../../karmada/api/binding.ts';
import { DONE } from '../../moves/step.ts';
import { planRelease } from '../plan/release.ts';
import { planUndo, predictUndo } from '../plan/undo.ts';
import { evictionFrom } from '../protocol/eviction.ts';
import { nextStep } from '../protocol/next-step.ts';
import { clustersOf, nothingTo, type FailoverOperation } from './operation.ts';

/** Without a cluster, undoes the latest eviction. */
export function undoOperation(only: string | undefined): FailoverOperation {
  const latest = (binding: Binding) => clustersOf(binding, [], only).evictedFrom.at(-1);
  // An undo that was cut short has only its pins left.
  const returnedTo = (binding: Binding, dependencies: Binding[]) =>
    clustersOf(binding, dependencies, only).pinned.filter((each) => isPlacedOn(binding, each));
  return {
    concerns(binding, dependencies) {
      const cluster = latest(binding);
      if (cluster === undefined) return returnedTo(binding, dependencies).length > 0;
      return evictionFrom(binding, cluster)?.progress.purgeStartedAt === undefined;
    },
    plan(observation, clusterState) {
      const cluster = latest(observation.binding);
      if (cluster !== undefined) return planUndo(observation, cluster, clusterState);
      const move = planRelease(observation, [], clusterState, false);
      return returnedTo(observation.binding, observation.dependencies).length > 0
        ? { ...move, unchangedReason: 'it is back already' }
        : nothingTo('undo', observation, { ...move, unchangedReason: undefined });
    },
    decide(observation, clusterState, move) {
      const relocateTo = (cluster: string) => (binding: Binding) => {
        const predicted = predictUndo(binding, cluster, clusterState);
        if (predicted instanceof Failure) throw predicted;
        return predicted;
      };
      const undone = latest(move.binding);
      const clusters =
        undone === undefined ? returnedTo(observation.binding, observation.dependencies) : [undone];
      const steps = clusters.map((cluster) =>
        nextStep(observation, cluster, { kind: 'undo', relocate: relocateTo(cluster) }),
      );
      return steps.find(({ kind }) => kind !== 'done') ?? DONE;
    },
  };
}
