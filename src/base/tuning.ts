import { setFlagsFromString } from 'node:v8';

const SHORT_RUN = 1000;

/** V8 invests in compiling and collecting from the first moment. A short run never earns that back. */
export function tuneForQuickStart(): void {
  setFlagsFromString('--wasm-tiering-budget=2000000000 --no-sparkplug --no-incremental-marking');
  setTimeout(() => setFlagsFromString('--sparkplug --incremental-marking'), SHORT_RUN).unref();
}
