// What evict, undo and release have in common.
import { Failure } from '../../base/errors.ts';
import { describeWorkloadOf, type Binding } from '../../karmada/api/binding.ts';
import type { MoveRun } from '../../moves/action.ts';
import type { Move } from '../../moves/move.ts';
import type { Step } from '../../moves/step.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { evictionsOf } from '../protocol/eviction.ts';
import type { Observation } from '../protocol/observation.ts';
import { pinnedClusters } from '../protocol/pinning.ts';

/** One of the three commands: what it would do to a binding, and its next step there. */
export interface FailoverOperation {
  /** Whether a bulk run is about this binding at all. */
  concerns: (binding: Binding, dependencies: Binding[]) => boolean;
  plan: (observation: Observation, clusterState: ClusterState | undefined) => Move;
  decide: (
    observation: Observation,
    clusterState: ClusterState | undefined,
    move: Move,
    run: MoveRun,
  ) => Step;
}

export function nothingTo(verb: string, observation: Observation, move: Move): Move {
  const workload = describeWorkloadOf(observation.binding);
  return { ...move, refusal: new Failure(`${workload} has no eviction of ours to ${verb}`) };
}

/** The clusters of a binding's evictions, and of its pins. `only` narrows them to one. */
export function clustersOf(binding: Binding, dependencies: Binding[], only: string | undefined) {
  const isWanted = (cluster: string) => only === undefined || cluster === only;
  const evictedFrom = evictionsOf(binding)
    .map(({ cluster }) => cluster)
    .filter(isWanted);
  return {
    evictedFrom,
    pinned: pinnedClusters(dependencies, binding.metadata.name).filter(isWanted),
  };
}
