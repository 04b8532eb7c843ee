// Follows long work, so that a terminal can show how far it is, and Ctrl-C can stop it.
import { yieldToEventLoop, type Clock } from './clock.ts';

export interface TaskProgress {
  /** What is happening, as in "Predicting placements". */
  caption: string;
  done: number;
  /** Absent when it is not known beforehand. */
  total?: number;
}

export interface Display {
  /** `frame` counts up with time. */
  show(reading: TaskProgress, frame: number): void;
  erase(): void;
}

export interface Task {
  /** Counts what is done. It is for work that waits for a server, and so can be stopped anyway. */
  count(amount?: number): void;
  /** The same for a computation, which now and then it pauses. It throws after Ctrl-C. */
  step(amount?: number): Promise<void> | undefined;
  /** Shows the task at once, ahead of one long step that cannot pause. */
  announce(): void;
  end(): void;
}

/** Work that is over sooner shows nothing. */
const MOMENT = 500;
/** Tasks that follow each other more closely are one piece of work. */
const LONGEST_GAP = 400;
const FRAME = 100;

export class Meter {
  private readonly clock: Clock;
  private readonly signal: AbortSignal;
  private readonly display: Display | undefined;
  /** The last one is shown. */
  private readonly open: TaskProgress[] = [];
  private showsFrom = 0;
  private endedAt = -Infinity;
  private stopFrames: (() => void) | undefined;

  /** Without a display, it only lets work be stopped. */
  constructor(clock: Clock, signal: AbortSignal, display?: Display) {
    this.clock = clock;
    this.signal = signal;
    this.display = display;
  }

  /** Runs `work` as a task. */
  async during<T>(
    caption: string,
    total: number | undefined,
    work: (task: Task) => T | Promise<T>,
  ): Promise<T> {
    const task = this.start(caption, total);
    try {
      return await work(task);
    } finally {
      task.end();
    }
  }

  /** Converts the items one after another, each as a step. */
  map<T, U>(
    caption: string,
    items: readonly T[],
    convert: (item: T, index: number) => U | Promise<U>,
  ): Promise<U[]> {
    return this.during(caption, items.length, async (task) => {
      const results: U[] = [];
      for (const item of items) {
        const result = convert(item, results.length);
        results.push(result instanceof Promise ? await result : result);
        const pause = task.step();
        if (pause) await pause;
      }
      return results;
    });
  }

  /** The caller must end the task, even when it fails. */
  start(caption: string, total?: number): Task {
    const reading = { caption, done: 0, total };
    let pausedAt = this.clock.monotonic();
    if (this.open.length === 0) {
      if (pausedAt - this.endedAt > LONGEST_GAP) this.showsFrom = pausedAt + MOMENT;
      this.keepDrawing();
    }
    this.open.push(reading);
    this.draw();
    return {
      count: (amount = 1) => void (reading.done += amount),
      step: (amount = 1) => {
        reading.done += amount;
        const now = this.clock.monotonic();
        if (now - pausedAt < FRAME) return undefined;
        pausedAt = now;
        this.draw();
        return yieldToEventLoop(this.signal);
      },
      announce: () => {
        this.showsFrom = 0;
        this.draw();
      },
      end: () => this.end(reading),
    };
  }

  private end(reading: TaskProgress): void {
    this.open.splice(this.open.indexOf(reading), 1);
    if (this.open.length > 0) return this.draw();
    this.stopFrames?.();
    this.display?.erase();
    this.endedAt = this.clock.monotonic();
  }

  private keepDrawing(): void {
    if (!this.display) return;
    this.stopFrames = this.clock.setTimer(FRAME, () => {
      this.draw();
      this.keepDrawing();
    });
  }

  private draw(): void {
    const reading = this.open.at(-1);
    const now = this.clock.monotonic();
    if (reading && now >= this.showsFrom) this.display?.show(reading, Math.floor(now / FRAME));
  }
}
