// What would happen if some clusters failed, and every workload on them were evicted.
import { isPlacedOn, isWorkload, type Binding } from '../karmada/binding.ts';
import { moveFrom, type Move } from '../moves/move.ts';
import { asBatch, overfillsOf, type Overfill } from '../moves/overfill.ts';
import { predict, type World } from '../scheduler/predict.ts';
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

export function simulateFailure(
  bindings: readonly Binding[],
  failed: readonly string[],
  world: World,
): Simulation {
  const members = new Map([...world.members].filter(([name]) => !failed.includes(name)));
  const survivors = { ...world, members };
  const fates = bindings.filter(isWorkload).flatMap((binding): Fate[] => {
    const lost = failed.filter((cluster) => isPlacedOn(binding, cluster));
    const next = asIfEvicted(binding, lost);
    const prediction = predict(next, survivors);
    const isStranded =
      lost.length > 0 && (prediction.impasse !== undefined || prediction.after.length === 0);
    const hasNoFallback = !isStranded && !hasFallback(settled(next, prediction), survivors);
    const isAffected = lost.length > 0 || (hasNoFallback && hasFallback(binding, world));
    return isAffected ? [{ move: moveFrom(binding, prediction), isStranded, hasNoFallback }] : [];
  });
  const moves = asBatch(
    fates.map(({ move }) => move),
    survivors,
  );
  return {
    fates: fates.map((fate, index) => ({ ...fate, move: moves[index] ?? fate.move })),
    overfills: overfillsOf(moves, members),
  };
}
