import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Memory } from '../../../src/interpreter/lua/memory.ts';
import { loadWasm } from '../../../src/interpreter/lua/wasm.ts';

// Another build of the module may lay its memory out in another way.
test("what a restore leaves out is the idle stack, and none of the module's data", async () => {
  const wasm = await loadWasm();
  const memory = new Memory(wasm);
  const heap = wasm._malloc(1);
  const restore = memory.save();
  const before = Buffer.from(wasm.HEAPU8.subarray(0, heap));
  wasm.HEAPU8.fill(0xff, 0, heap);
  restore();
  const lost = before.findIndex((byte, at) => byte !== 0 && wasm.HEAPU8[at] !== byte);
  assert.equal(lost, -1);
});
