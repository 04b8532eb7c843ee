// The only file that touches `process`.
import { setMaxListeners } from 'node:events';
import { homedir } from 'node:os';
import { SYSTEM_CLOCK } from './base/clock.ts';
import { codeOf, Interrupted } from './base/errors.ts';
import { tuneForQuickStart } from './base/tuning.ts';
import { EXIT } from './cli/command.ts';
import { homeDirectory } from './kube/home.ts';
import { main } from './main.ts';

const LONGEST_GOODBYE = 500;

/** A thread that is blocked on a pipe keeps Node from exiting. Only a signal ends the process then. */
function dieIfStuck(): void {
  process.removeAllListeners('SIGINT').removeAllListeners('SIGTERM');
  setTimeout(() => process.kill(process.pid, 'SIGINT'), LONGEST_GOODBYE).unref();
}

/** A connection to a proxy that never answers cannot be closed, and would keep Node running. */
function exitOnceWritten(): void {
  setInterval(() => {
    if (process.stdout.writableLength + process.stderr.writableLength === 0) process.exit();
  }, LONGEST_GOODBYE).unref();
}

export async function start(): Promise<void> {
  tuneForQuickStart();
  // Node would warn that this turns certificate checks off, which here it does not.
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED === '0') process.removeAllListeners('warning');
  const interruption = new AbortController();
  // Each request in flight listens.
  setMaxListeners(0, interruption.signal);
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.on(name, () => {
      if (interruption.signal.aborted) process.exit(EXIT.interrupted);
      interruption.abort(new Interrupted());
    });
  }
  // A reader that has gone, as after `| head`, must not cut a change short.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: Error) => {
      if (codeOf(error) === 'EPIPE') return;
      if (stream === process.stdout) {
        process.stderr.write(`error: cannot write: ${error.message}\n`);
      }
      process.exit(EXIT.failure);
    });
  }
  process.exitCode = await main(process.argv.slice(2), {
    stdin: process.stdin,
    stdout: process.stdout,
    stderr: process.stderr,
    env: process.env,
    cwd: process.cwd(),
    home: homeDirectory(process, homedir()),
    platform: process.platform,
    clock: SYSTEM_CLOCK,
    signal: interruption.signal,
    redirectSignals(listener) {
      for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']) {
        process.removeAllListeners(name).on(name, listener);
      }
    },
  });
  if (interruption.signal.aborted && process.exitCode === EXIT.interrupted) dieIfStuck();
  else exitOnceWritten();
}
