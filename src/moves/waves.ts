// Which moves may share a wave.
import { sumOf } from '../base/collections.ts';
import type { Move } from './move.ts';

export interface WaveLimits {
  /** Workloads a wave. */
  batch: number;
  /** Replicas a wave. A workload that moves more than this goes alone. */
  maxMoves: number;
  /** Those placed by free room all see the same room, so together they pile onto one cluster. */
  isolatesByRoom: boolean;
}

export const DEFAULT_BATCH = 10;

export function fitsWave(wave: readonly Move[], move: Move, limits: WaveLimits): boolean {
  if (wave.length === 0) return true;
  if (limits.isolatesByRoom && [move, ...wave].some(({ dependsOnRoom }) => dependsOnRoom)) {
    return false;
  }
  return (
    wave.length < limits.batch && sumOf([move, ...wave], ({ moved }) => moved) <= limits.maxMoves
  );
}

/** Those that can share a wave go first, so that the others do not break their waves up. */
export function inRunOrder(moves: readonly Move[]): Move[] {
  return moves.toSorted((a, b) => Number(a.dependsOnRoom) - Number(b.dependsOnRoom));
}

/** The waves as they stand now. Each is planned again when its turn comes. */
export function splitIntoWaves(moves: readonly Move[], limits: WaveLimits): Move[][] {
  const waves: Move[][] = [];
  for (const move of inRunOrder(moves)) {
    const last = waves.at(-1);
    if (last && fitsWave(last, move, limits)) last.push(move);
    else waves.push([move]);
  }
  return waves;
}
