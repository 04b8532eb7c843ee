// What would happen if some clusters failed, and every workload on them were evicted.
import { isPlacedOn, isWorkload, type Binding } from '../../karmada/api/binding.ts';
import { moveFrom, type Move } from '../../moves/move.ts';
import { addOvercommitRisks, overcommitsOf, type Overcommit } from '../../moves/overcommit.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { predict } from '../../scheduler/predict.ts';
import { asIfEvicted, asScheduled, hasFallback } from './relocation.ts';

export interface SimulatedMove {
  move: Move;
  /** Some or all of its replicas have nowhere to go. */
  isStranded: boolean;
  /** It survives this failure, and would not survive another. */
  hasNoFallback: boolean;
}

export interface Simulation {
  /** The workloads that must move, and those that stay but lose their last fallback. */
  simulatedMoves: SimulatedMove[];
  overcommits: Overcommit[];
}

/** Takes workloads a few at a time, so that a screen can stay responsive meanwhile. */
export class Simulator {
  private readonly failed: readonly string[];
  private readonly clusterState: ClusterState;
  private readonly survivors: ClusterState;
  private readonly simulatedMoves: SimulatedMove[] = [];

  constructor(failed: readonly string[], clusterState: ClusterState) {
    this.failed = failed;
    this.clusterState = clusterState;
    this.survivors = {
      ...clusterState,
      members: new Map([...clusterState.members].filter(([name]) => !failed.includes(name))),
    };
  }

  add(bindings: readonly Binding[]): this {
    const { failed, clusterState, survivors } = this;
    for (const binding of bindings.filter(isWorkload)) {
      const lost = failed.filter((cluster) => isPlacedOn(binding, cluster));
      const next = asIfEvicted(binding, lost);
      const prediction = predict(next, survivors);
      const isStranded =
        lost.length > 0 && (prediction.failure !== undefined || prediction.after.length === 0);
      const hasNoFallback = !isStranded && !hasFallback(asScheduled(next, prediction), survivors);
      const isAffected = lost.length > 0 || (hasNoFallback && hasFallback(binding, clusterState));
      if (isAffected) {
        this.simulatedMoves.push({
          move: moveFrom(binding, prediction),
          isStranded,
          hasNoFallback,
        });
      }
    }
    return this;
  }

  result(): Simulation {
    const { simulatedMoves, survivors } = this;
    const moves = addOvercommitRisks(
      simulatedMoves.map(({ move }) => move),
      survivors,
    );
    return {
      simulatedMoves: simulatedMoves.map((simulated, index) => ({
        ...simulated,
        move: moves[index] ?? simulated.move,
      })),
      overcommits: overcommitsOf(moves, survivors.members),
    };
  }
}
