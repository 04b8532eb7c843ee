// Reads, writes and restores the memory of the WebAssembly module.
import type { Pointer, Wasm } from './wasm.ts';

// A valid UTF-8 character, or else any one byte.
const CHARACTER_OR_BYTE = new RegExp(
  [
    String.raw`([\x00-\x7f]+|[\xc2-\xdf][\x80-\xbf]`,
    String.raw`(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]`,
    String.raw`(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{2})`,
    '[^]',
  ].join('|'),
  'g',
);

const LARGER_THAN_ANY_GAP = 1024 * 1024;
const ALLOCATOR_MARGIN = 1024;
const SIZE_FIELD = 4;
// The module's C stack lies between its static data and its heap, and is just this large.
const C_STACK = 1024 * 1024;
const STACK_MARGIN = 4096;

/** Moves text in and out of the module's memory, which can move whenever it grows. */
export class Memory {
  private readonly wasm: Wasm;
  private readonly heapStart: Pointer;
  private scratch: Pointer = 0;
  private scratchSize = 0;
  private view = Buffer.alloc(0) as Buffer;

  /** It must be the first to allocate in the module. */
  constructor(wasm: Wasm) {
    this.wasm = wasm;
    this.heapStart = wasm._malloc(1);
  }

  /** Writes text, ended by NUL, to a place that the next write reuses. */
  write(text: string): { address: Pointer; length: number } {
    const needed = Buffer.byteLength(text) + 1;
    if (needed > this.scratchSize) {
      this.scratchSize = Math.max(needed, 1024);
      this.scratch = this.wasm._realloc(this.scratch, this.scratchSize);
    }
    const length = this.bytes().write(text, this.scratch);
    this.bytes()[this.scratch + length] = 0;
    return { address: this.scratch, length };
  }

  read(address: Pointer, length: number): string {
    const text = this.bytes().toString('utf8', address, address + length);
    if (!text.includes('\ufffd')) return text;
    // Karmada replaces each invalid byte, where Node replaces each invalid run.
    return this.bytes()
      .toString('latin1', address, address + length)
      .replace(CHARACTER_OR_BYTE, (_, valid?: string) =>
        valid === undefined ? '\ufffd' : Buffer.from(valid, 'latin1').toString(),
      );
  }

  /** Gives a function that puts everything back as it is now, the allocator's own records included. */
  save(): () => void {
    const { scratch, scratchSize, wasm } = this;
    // No gap is this large, so the block comes from the end of what is in use.
    const end = wasm._malloc(LARGER_THAN_ANY_GAP);
    wasm._free(end);
    // The allocator keeps a free region's size just before it, and a marker at its far end. A script
    // that outgrows the region writes over that marker.
    const farEnd = end + this.integerAt(end - SIZE_FIELD);
    // Between calls the stack holds nothing, and it is most of the memory.
    const ranges = [
      [0, this.heapStart - C_STACK + STACK_MARGIN],
      [this.heapStart - STACK_MARGIN, end + ALLOCATOR_MARGIN],
      [farEnd - ALLOCATOR_MARGIN, farEnd + ALLOCATOR_MARGIN],
    ];
    const saved = ranges.map(([from, to]) => ({
      from,
      bytes: Buffer.from(this.bytes().subarray(from, to)),
    }));
    return () => {
      for (const { from, bytes } of saved) this.bytes().set(bytes, from);
      this.scratch = scratch;
      this.scratchSize = scratchSize;
    };
  }

  integerAt(address: Pointer): number {
    return this.wasm.HEAP32[address >> 2] ?? 0;
  }

  private bytes(): Buffer {
    const { buffer } = this.wasm.HEAPU8;
    if (this.view.buffer !== buffer) this.view = Buffer.from(buffer);
    return this.view;
  }
}
