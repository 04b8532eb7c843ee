// Notices changes to the files of test suites.
import { catchFailure, Failure } from '../../base/errors.ts';
import type { Host } from '../../kube/host.ts';
import type { SuiteFiles } from './suites.ts';

// Polling sees what file events miss: editors that replace a file, and mounted volumes.
const POLL_PERIOD = 500;

function fingerprint(found: SuiteFiles[] | Failure): string {
  if (found instanceof Failure) return found.message;
  return found
    .flatMap(({ rules, cases }) => [...rules, ...cases])
    .map(({ name, text }) => name + text)
    .join('\0');
}

/** Gives the files, or why they cannot be read: at once, and again after each change. */
export async function* watchSuites(
  find: () => Promise<SuiteFiles[]>,
  { clock, signal }: Host,
): AsyncGenerator<SuiteFiles[] | Failure> {
  let last: string | undefined;
  for (;;) {
    const found = await catchFailure(find());
    const current = fingerprint(found);
    if (current !== last) yield found;
    last = current;
    await clock.sleep(POLL_PERIOD, signal);
  }
}
