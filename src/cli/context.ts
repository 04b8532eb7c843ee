import type { Clock } from '../base/clock.ts';
import type { Environment } from '../kube/host.ts';
import type { InputStream, OutputStream } from '../terminal/terminal.ts';

/** All that the program knows of its process. Tests pass their own. */
export interface Context {
  stdin: InputStream;
  stdout: OutputStream;
  stderr: OutputStream;
  env: Environment;
  cwd: string;
  home: string;
  platform: NodeJS.Platform;
  clock: Clock;
  /** Aborts with an Interrupted error on Ctrl-C or SIGTERM. */
  signal: AbortSignal;
  /** From now on, signals go to the listener and interrupt nothing. */
  redirectSignals?: (listener: (signal: NodeJS.Signals) => void) => void;
}
