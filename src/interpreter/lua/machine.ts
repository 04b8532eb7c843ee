// Runs Lua in WebAssembly, under a time limit and a memory limit.
import { createContext, Script } from 'node:vm';
import { Failure, codeOf } from '../../base/errors.ts';
import type { Json } from '../../base/json.ts';
import { MAX_LUA_BYTES, MAX_LUA_MILLISECONDS } from '../../base/limits.ts';
import { Memory } from './memory.ts';
import { RUNTIME } from './runtime.ts';
import { Stack, Unconvertible } from './stack.ts';
import type { Pointer, Wasm } from './wasm.ts';

export type Dialect = 'karmada' | '5.4';

/** What the sandbox's Lua may call. Throwing a Failure raises a Lua error. */
export type HostFunctions = Record<string, (...args: Json[]) => (Json | undefined)[]>;

/** The run was stopped from outside, and the machine cannot be used again. */
export class Halted extends Error {
  readonly exhausted: 'time' | 'stack';
  readonly line: number | undefined;

  constructor(exhausted: 'time' | 'stack', line: number | undefined) {
    super(`out of ${exhausted}`);
    this.exhausted = exhausted;
    this.line = line;
  }
}

const LIBRARIES = ['coroutine', 'debug', 'math', 'os', 'string', 'table', 'utf8'];
const CHUNK_NAME = '=<string>';
const MAX_FRAMES_SEARCHED = 1000;

// The size of a lua_Debug record, and where its fields are.
const FRAME = { size: 128, source: 16, sourceLength: 20, currentLine: 24 };

/** One instance of the Lua module, which runs each script in a fresh state, under both limits. */
export class Machine {
  private readonly wasm: Wasm;
  private readonly dialect: Dialect;
  private readonly memory: Memory;
  private readonly allocator: Pointer;
  private readonly dispatcher: Pointer;
  private readonly frame: Pointer;
  // Only V8 can stop Lua inside a pattern match, an error handler or a finalizer.
  private readonly watchdog = { script: new Script('work()'), context: createContext({}) };
  private isShared = false;
  private allocated = 0;
  private state: Pointer = 0;
  private rewind: (() => void) | undefined;
  private compiled: { code: string; rewind: () => void } | undefined;
  private functions: HostFunctions = {};

  constructor(wasm: Wasm, dialect: Dialect) {
    this.dialect = dialect;
    this.wasm = wasm;
    this.memory = new Memory(wasm);
    this.allocator = wasm.addFunction(this.allocate.bind(this), 'iiiii');
    this.dispatcher = wasm.addFunction(this.dispatch.bind(this), 'ii');
    this.frame = wasm._malloc(FRAME.size);
  }

  /** Runs a script through boot.lua, and lets `collect` read its four results. */
  run<T>(code: string, functions: HostFunctions, collect: (stack: Stack) => T): T {
    this.functions = functions;
    const rewind = (this.rewind ??= this.boot());
    const work = () => {
      if (this.compiled?.code === code) this.compiled.rewind();
      else {
        rewind();
        this.compile(code);
      }
      return this.wasm._lua_pcallk(this.state, 0, 4, 0, 0, 0);
    };
    this.require(this.isShared ? work() : this.timed(work, () => this.runningLine()));
    return collect(this.stackOf(this.state));
  }

  /** The runs that `work` makes share the time limit of one, and so one watchdog. */
  runTogether(work: () => void): void {
    this.isShared = true;
    try {
      // It may be stopped between two runs, where there is no line to look for.
      this.timed(work, () => undefined);
    } finally {
      this.isShared = false;
    }
  }

  /** Builds the state once. Putting its bytes back is far quicker than building another. */
  private boot(): () => void {
    const { wasm } = this;
    this.state = this.openState();
    wasm._luaL_loadstring(this.state, this.memory.write(RUNTIME.boot).address);
    wasm._lua_pushcclosure(this.state, this.dispatcher, 0);
    this.stackOf(this.state).push(this.dialect === 'karmada' ? 'karmada' : 'plain');
    this.require(wasm._lua_pcallk(this.state, 2, 1, 0, 0, 0));
    // Only scripts need the allocator that counts, which is slower.
    wasm._lua_setallocf(this.state, this.allocator, 0);
    return this.save();
  }

  /** None of the script has run by the end of this, so its next call can start from there too. */
  private compile(code: string): void {
    this.stackOf(this.state).push(code);
    this.require(this.wasm._lua_pcallk(this.state, 1, 1, 0, 0, 0));
    this.compiled = { code, rewind: this.save() };
  }

  private save(): () => void {
    const { allocated } = this;
    const restoreMemory = this.memory.save();
    return () => {
      restoreMemory();
      this.allocated = allocated;
    };
  }

  private require(status: number): void {
    if (status === 0) return;
    throw new Error(`the Lua runtime failed: ${JSON.stringify(this.stackOf(this.state).read(1))}`);
  }

  /** The line that the script is on; with a depth of 2, the line of its caller, and so on. */
  runningLine(depth = 1): number | undefined {
    const { wasm, memory, frame, state } = this;
    let remaining = depth;
    for (let level = 0; level < MAX_FRAMES_SEARCHED; level += 1) {
      if (wasm._lua_getstack(state, level, frame) === 0) break;
      wasm._lua_getinfo(state, memory.write('Sl').address, frame);
      const field = (offset: number) => memory.integerAt(frame + offset);
      const isScript =
        field(FRAME.sourceLength) === CHUNK_NAME.length &&
        memory.read(field(FRAME.source), CHUNK_NAME.length) === CHUNK_NAME;
      if (isScript) remaining -= 1;
      if (isScript && remaining === 0) return field(FRAME.currentLine);
    }
    return undefined;
  }

  private openState(): Pointer {
    const { wasm } = this;
    const state = wasm._luaL_newstate();
    wasm._lua_setwarnf(state, 0, 0);
    for (const name of ['base', ...LIBRARIES]) {
      wasm[`_luaopen_${name}`]?.(state);
      wasm._lua_setglobal(state, this.memory.write(name).address);
    }
    wasm._lua_settop(state, 0);
    return state;
  }

  private timed<T>(work: () => T, stoppedAt: () => number | undefined): T {
    const { script, context } = this.watchdog;
    context.work = work;
    try {
      return script.runInContext(context, { timeout: MAX_LUA_MILLISECONDS }) as T;
    } catch (error) {
      if (codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
        throw new Halted('time', stoppedAt());
      }
      throw error instanceof RangeError ? new Halted('stack', undefined) : error;
    }
  }

  private stackOf(state: Pointer): Stack {
    return new Stack(this.wasm, this.memory, state, this.dialect === '5.4');
  }

  private allocate(_data: Pointer, block: Pointer, oldSize: number, newSize: number): Pointer {
    // For a new block, Lua passes the object's type as the old size.
    const growth = (newSize >>> 0) - (block === 0 ? 0 : oldSize);
    if (growth > 0 && this.allocated + growth > MAX_LUA_BYTES) return 0;
    if (newSize === 0) {
      this.wasm._free(block);
      this.allocated += growth;
      return 0;
    }
    const moved = this.wasm._realloc(block, newSize);
    if (moved !== 0) this.allocated += growth;
    return moved;
  }

  /** Answers `call_host(name, ...)` with true and the results, or false and a message. */
  private dispatch(state: Pointer): number {
    const stack = this.stackOf(state);
    const name = stack.read(1) as string;
    let reply: (Json | undefined)[];
    try {
      const args = Array.from({ length: stack.size - 1 }, (_, index) => stack.read(index + 2));
      reply = [true, ...(this.functions[name]?.(...args) ?? [])];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const wasGiven = error instanceof Unconvertible ? `${name} was given ` : '';
      reply = [false, wasGiven + error.message];
    }
    for (const value of reply) stack.push(value);
    return reply.length;
  }
}
