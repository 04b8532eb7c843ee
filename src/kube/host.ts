// The parts of the process that this folder uses, passed in so that tests can replace them.
import type { Readable, Writable } from 'node:stream';
import type { Clock } from '../base/clock.ts';
import type { Warn } from '../base/errors.ts';
import type { Meter } from '../base/meter.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** What reading files and reaching servers need from the process. */
export interface Host {
  cwd: string;
  home: string;
  platform: NodeJS.Platform;
  env: Environment;
  clock: Clock;
  stdin: Readable & { isTTY?: boolean };
  /** Where a credential helper's prompts go. */
  stderr: Writable;
  signal: AbortSignal;
  warn: Warn;
  meter: Meter;
}
