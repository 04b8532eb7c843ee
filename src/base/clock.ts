// The time and its timers. All code takes them from its Context's clock, which a test can replace.

export interface TimeSource {
  /** Milliseconds since 1970. */
  now(): number;
  /** Milliseconds since some moment. Setting the system's time does not change it. */
  monotonic(): number;
  /** Gives a function that cancels the timer. */
  setTimer(milliseconds: number, fire: () => void): () => void;
}

export interface TimeLimit {
  /** Zero means no limit. */
  milliseconds: number;
  signal: AbortSignal;
  /** Makes the error that is thrown when the time is up. */
  exceeded: () => Error;
}

export class Clock implements TimeSource {
  private readonly source: TimeSource;

  constructor(source: TimeSource) {
    this.source = source;
  }

  now(): number {
    return this.source.now();
  }

  monotonic(): number {
    return this.source.monotonic();
  }

  setTimer(milliseconds: number, fire: () => void): () => void {
    return this.source.setTimer(milliseconds, fire);
  }

  /** Waits, or throws the signal's own reason. */
  async sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    await new Promise<void>((resolve) => {
      const wake = () => {
        cancel();
        signal.removeEventListener('abort', wake);
        resolve();
      };
      const cancel = this.setTimer(milliseconds, wake);
      signal.addEventListener('abort', wake);
    });
    signal.throwIfAborted();
  }

  /** Runs `work` with a signal that also aborts, with the limit's error, when the time is up. */
  async withTimeLimit<T>(
    { milliseconds, signal, exceeded }: TimeLimit,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    signal.throwIfAborted();
    if (milliseconds === 0) return work(signal);
    const limited = new AbortController();
    const forward = () => limited.abort(signal.reason);
    const cancel = this.setTimer(milliseconds, () => limited.abort(exceeded()));
    signal.addEventListener('abort', forward);
    try {
      return await work(limited.signal);
    } finally {
      cancel();
      signal.removeEventListener('abort', forward);
    }
  }
}

// About 25 days. Node fires a longer timer at once, so a longer wait is a chain of timers.
const LONGEST_TIMER = 2 ** 31 - 1;

export const SYSTEM_CLOCK = new Clock({
  now: () => Date.now(),
  monotonic: () => performance.now(),
  setTimer(milliseconds, fire) {
    let timer: NodeJS.Timeout;
    const wait = (left: number) => {
      const isTooLong = left > LONGEST_TIMER;
      const next = isTooLong ? () => wait(left - LONGEST_TIMER) : fire;
      timer = setTimeout(next, Math.min(left, LONGEST_TIMER));
    };
    wait(milliseconds);
    return () => clearTimeout(timer);
  },
});

/** Exponential, with jitter, so that many clients do not come back together. */
export function backoff(failures: number, first: number, longest: number): number {
  return Math.min(first * 2 ** failures, longest) * (0.5 + Math.random() / 2);
}

/** Lets a long computation be interrupted, and its progress be drawn. */
export async function yieldToEventLoop(signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setImmediate(resolve));
  signal.throwIfAborted();
}

/** Gives the same answer to all who ask while it is being read, or is younger than `lifetime`. */
export function reusedFor<T>(
  lifetime: number,
  clock: Clock,
  read: () => Promise<T>,
): () => Promise<T> {
  let answer: Promise<T> | undefined;
  let expiresAt = Infinity;
  return () => {
    if (answer && clock.monotonic() < expiresAt) return answer;
    expiresAt = Infinity;
    answer = read();
    answer.then(
      () => (expiresAt = clock.monotonic() + lifetime),
      () => (expiresAt = 0),
    );
    return answer;
  };
}
