import { setTimeout as delay } from 'node:timers/promises';

// Node fires a longer timer at once.
export const LONGEST_TIMER = 2 ** 31 - 1;

/** Waits, or throws the signal's own reason. */
export async function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  try {
    await delay(Math.min(milliseconds, LONGEST_TIMER), undefined, { signal });
  } finally {
    signal.throwIfAborted();
  }
}

export interface TimeLimit {
  /** Zero means no limit. */
  milliseconds: number;
  signal: AbortSignal;
  exceeded: () => Error;
}

/** Runs `work` with a signal that also aborts, with the limit's error, when the time is up. */
export async function withTimeLimit<T>(
  { milliseconds, signal, exceeded }: TimeLimit,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  if (milliseconds === 0) return work(signal);
  const limited = new AbortController();
  const forward = () => limited.abort(signal.reason);
  const timer = setTimeout(() => limited.abort(exceeded()), Math.min(milliseconds, LONGEST_TIMER));
  signal.addEventListener('abort', forward);
  try {
    return await work(limited.signal);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', forward);
  }
}

/** RFC 3339 in whole seconds, as the API server stores times. */
export function formatTimestamp(milliseconds: number): string {
  return new Date(milliseconds).toISOString().replace(/\.\d+Z$/, 'Z');
}

/** Exponential, with jitter, so that many clients do not come back together. */
export function backoff(failures: number, first: number, longest: number): number {
  return Math.min(first * 2 ** failures, longest) * (0.5 + Math.random() / 2);
}

/** Lets a long computation be interrupted, and its progress be drawn. */
export async function yieldToEventLoop(signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setImmediate(resolve));
  signal.throwIfAborted();
}
