// What would happen if some clusters failed, and every workload on them were evicted.
import { isPlacedOn, isWorkload, type Binding } from '../../karmada/api/binding.ts';
import { moveFrom, type Move } from '../../moves/move.ts';
import { asBatch, overfillsOf, type Overfill } from '../../moves/overcommit.ts';
import { predict, type World } from '../../scheduler/predict.ts';
import { asIfEvicted, hasFallback, settled } from './relocation.ts';

export interface Fate {
  move: Move;
  /** Some or all of its replicas have nowhere to go. */
  isStranded: boolean;
  /** It survives this failure, and would not survive another. */
  hasNoFallback: boolean;
}

export interface Simulation {
  /** The workloads that must move, and those that stay but lose their last fallback. */
  fates: Fate[];
  overfills: Overfill[];
}

/** Takes workloads a few at a time, so that a screen can stay responsive meanwhile. */
export class Simulator {
  private readonly failed: readonly string[];
  private readonly world: World;
  private readonly survivors: World;
  private readonly fates: Fate[] = [];

  constructor(failed: readonly string[], world: World) {
    this.failed = failed;
    this.world = world;
    this.survivors = {
      ...world,
      members: new Map([...world.members].filter(([name]) => !failed.includes(name))),
    };
  }

  add(bindings: readonly Binding[]): this {
    const { failed, world, survivors } = this;
    for (const binding of bindings.filter(isWorkload)) {
      const lost = failed.filter((cluster) => isPlacedOn(binding, cluster));
      const next = asIfEvicted(binding, lost);
      const prediction = predict(next, survivors);
      const isStranded =
        lost.length > 0 && (prediction.impasse !== undefined || prediction.after.length === 0);
      const hasNoFallback = !isStranded && !hasFallback(settled(next, prediction), survivors);
      const isAffected = lost.length > 0 || (hasNoFallback && hasFallback(binding, world));
      if (isAffected) {
        this.fates.push({ move: moveFrom(binding, prediction), isStranded, hasNoFallback });
      }
    }
    return this;
  }

  result(): Simulation {
    const { fates, survivors } = this;
    const moves = asBatch(
      fates.map(({ move }) => move),
      survivors,
    );
    return {
      fates: fates.map((fate, index) => ({ ...fate, move: moves[index] ?? fate.move })),
      overfills: overfillsOf(moves, survivors.members),
    };
  }
}
