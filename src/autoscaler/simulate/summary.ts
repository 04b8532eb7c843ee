// The figures by which one simulation is compared with another.
import { sumOf } from '../../base/collections.ts';
import type { Tick } from './simulate.ts';

export interface Summary {
  seconds: number;
  scaleEvents: number;
  /** Scale events in the opposite direction to the one before. */
  reversals: number;
  secondsOverTarget: number;
  replicaHours: number;
}

/** Each decision lasts until the next one. */
export function summarize(ticks: Tick[]): Summary {
  const spans = ticks.map((tick, index) => ({
    ...tick,
    length: (ticks[index + 1]?.seconds ?? tick.seconds) - tick.seconds,
  }));
  const directions = ticks.map(({ change }) => Math.sign(change)).filter(Boolean);
  const reversals = directions.filter((each, index) => index > 0 && each !== directions[index - 1]);
  return {
    seconds: sumOf(spans, ({ length }) => length),
    scaleEvents: directions.length,
    reversals: reversals.length,
    secondsOverTarget: sumOf(spans, ({ length, secondsShort }) => Math.min(length, secondsShort)),
    replicaHours: sumOf(spans, ({ replicas, length }) => replicas * length) / 3600,
  };
}
