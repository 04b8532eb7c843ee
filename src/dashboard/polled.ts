// Reads a value in the background for as long as a page shows it.
import type { Clock } from '../base/clock.ts';
import { Failure, messageOf } from '../base/errors.ts';

const LIFETIME = 3000;

/** What is read in the background, and again only while it is looked at. Undefined until it is there. */
export function polled<T>(
  clock: Clock,
  read: () => Promise<T | Failure>,
): () => T | Failure | undefined {
  let value: T | Failure | undefined;
  let staleAt = -Infinity;
  const keep = (result: T | Failure) => {
    value = result;
    staleAt = clock.monotonic() + LIFETIME;
  };
  return () => {
    if (clock.monotonic() < staleAt) return value;
    staleAt = Infinity;
    read().then(keep, (error: unknown) => keep(new Failure(messageOf(error))));
    return value;
  };
}
