// Repeats a read and its write after a conflict or a transient error.
import { backoff, type Clock } from '../../base/clock.ts';
import { isConflict, isTransient } from './errors.ts';

const MAX_ATTEMPTS = 5;
const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 2000;

/** `work` must read the object again each time, so that a write whose answer was lost is not repeated. */
export async function retryOnConflict<T>(
  work: () => Promise<T>,
  clock: Clock,
  signal: AbortSignal,
): Promise<T> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await work();
    } catch (error) {
      if (!(isConflict(error) || isTransient(error)) || attempt === MAX_ATTEMPTS) throw error;
    }
    await clock.sleep(backoff(attempt - 1, FIRST_PAUSE, LONGEST_PAUSE), signal);
  }
}
