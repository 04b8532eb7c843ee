// Which moves may share a wave.
import { sumOf } from '../base/collections.ts';
import type { Plan } from './plan.ts';

export interface WaveLimits {
  /** Workloads a wave. */
  batch: number;
  /** Replicas a wave. A workload that moves more than this goes alone. */
  maxMoves: number;
  /** Those placed by free room all see the same room, so together they pile onto one cluster. */
  isolatesByRoom: boolean;
}

export const DEFAULT_BATCH = 10;

export function fitsWave(wave: readonly Plan[], move: Plan, limits: WaveLimits): boolean {
  if (wave.length === 0) return true;
  // What an earlier run left open must serve before anything more is moved.
  if (limits.batch < Infinity && Boolean(move.isResumed) !== Boolean(wave[0]?.isResumed)) {
    return false;
  }
  if (limits.isolatesByRoom && [move, ...wave].some(({ dependsOnRoom }) => dependsOnRoom)) {
    return false;
  }
  return (
    wave.length < limits.batch && sumOf([move, ...wave], ({ moved }) => moved) <= limits.maxMoves
  );
}

/** Resumed moves go first. Then come those that can share a wave, so that no other breaks theirs up. */
export function inRunOrder(moves: readonly Plan[]): Plan[] {
  const rank = ({ isResumed, dependsOnRoom }: Plan) => (isResumed ? 0 : 1 + Number(dependsOnRoom));
  return moves.toSorted((a, b) => rank(a) - rank(b));
}

/** The waves as they stand now. Each is planned again when its turn comes. */
export function splitIntoWaves(moves: readonly Plan[], limits: WaveLimits): Plan[][] {
  const waves: Plan[][] = [];
  for (const move of inRunOrder(moves)) {
    const last = waves.at(-1);
    if (last && fitsWave(last, move, limits)) last.push(move);
    else waves.push([move]);
  }
  return waves;
}
