// What is kept of a simulation's ticks: the replicas over time, and the figures to compare it by.
import type { Task } from '../../base/meter.ts';
import type { Tick } from './simulate.ts';

/** Decisions in a row that have the same load, and leave the same replicas. */
export interface Stretch {
  /** The seconds of the first and of the last. */
  from: number;
  to: number;
  row: number;
  replicas: number;
}

export interface Summary {
  seconds: number;
  scaleEvents: number;
  /** Scale events in the opposite direction to the one before. */
  reversals: number;
  secondsOverTarget: number;
  replicaSeconds: number;
}

export interface Timeline {
  stretches: Stretch[];
  summary: Summary;
}

function extend(stretches: Stretch[], { seconds, row, replicas }: Tick): void {
  const last = stretches.at(-1);
  if (last?.row === row && last.replicas === replicas) last.to = seconds;
  else stretches.push({ from: seconds, to: seconds, row, replicas });
}

/** Each decision lasts until the next one. */
function addSpan(summary: Summary, tick: Tick, next: Tick): void {
  const length = next.seconds - tick.seconds;
  summary.seconds += length;
  summary.secondsOverTarget += Math.min(length, tick.secondsShort);
  summary.replicaSeconds += tick.replicas * length;
}

/** `task` counts the load's rows. */
export async function timelineOf(ticks: Iterable<Tick>, task: Task): Promise<Timeline> {
  const stretches: Stretch[] = [];
  const summary = {
    seconds: 0,
    scaleEvents: 0,
    reversals: 0,
    secondsOverTarget: 0,
    replicaSeconds: 0,
  };
  let previous: Tick | undefined;
  let direction = 0;
  for (const tick of ticks) {
    extend(stretches, tick);
    if (previous) addSpan(summary, previous, tick);
    if (tick.change !== 0) {
      summary.scaleEvents += 1;
      if (tick.change * direction < 0) summary.reversals += 1;
      direction = tick.change;
    }
    await task.step(tick.row === previous?.row ? 0 : 1);
    previous = tick;
  }
  return { stretches, summary };
}
