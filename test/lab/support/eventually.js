import { setTimeout as sleep } from 'node:timers/promises';

/** Far more than any step needs: it only ends a run that has failed. */
const TIMEOUT_MS = 120_000;

/** Repeats `check` until its assertions hold, and gives its result. */
export async function eventually(check) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(200);
  }
}
