// Sets V8's flags so that a command finishes sooner, and in less memory.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { MIB } from './limits.ts';

const SHORT_RUN = 1000;
const LARGE_HEAP = 250 * MIB;
const HEAP_CHECK_PERIOD = 500;
const SMALL_COMPILATIONS = [
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
].join(' ');

/** A process that only calls `main`, as a test does, is left as it is. */
let isTuned = false;

/** Turns off extra compiler tiers and incremental marking, which cost a short run more than they save. */
export function tuneForQuickStart(): void {
  isTuned = true;
  // A rule calls a small part of Lua, and not for long.
  setFlagsFromString('--wasm-tiering-budget=2000000000 --wasm-lazy-validation');
  setFlagsFromString('--no-sparkplug --no-incremental-marking');
  setTimeout(() => setFlagsFromString('--sparkplug --incremental-marking'), SHORT_RUN).unref();
}

/** What is allocated for a fleet mostly stays, and V8 would then let the heap grow fourfold. */
function limitHeapGrowth(): void {
  const isLarge = getHeapStatistics().used_heap_size > LARGE_HEAP;
  setFlagsFromString(`--heap-growing-percent=${isLarge ? 25 : 100}`);
  if (!isLarge) setTimeout(limitHeapGrowth, HEAP_CHECK_PERIOD).unref();
}

/**
 * A pass over a fleet makes hundreds of functions hot at once, and inlining them into each other
 * or unrolling their loops would take longer than running them.
 */
export function tuneForFleet(): void {
  if (!isTuned) return;
  setFlagsFromString(`--sparkplug ${SMALL_COMPILATIONS}`);
  // With it, about one large report in three runs full collections for half of its time.
  setFlagsFromString('--no-allocation-site-pretenuring');
  limitHeapGrowth();
}
