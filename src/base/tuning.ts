// Sets V8's flags so that a short command finishes sooner.
import { setFlagsFromString } from 'node:v8';

const SHORT_RUN = 1000;

/** Turns off extra compiler tiers and incremental marking, which cost a short run more than they save. */
export function tuneForQuickStart(): void {
  setFlagsFromString('--wasm-tiering-budget=2000000000 --no-sparkplug --no-incremental-marking');
  setTimeout(() => setFlagsFromString('--sparkplug --incremental-marking'), SHORT_RUN).unref();
}
