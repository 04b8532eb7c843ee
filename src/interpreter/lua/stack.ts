// Passes JSON values into and out of Lua.
import { Failure } from '../../base/errors.ts';
import { describePath, type Json, type Path } from '../../base/json.ts';
import { MAX_MANIFEST_BYTES, MAX_NESTING, MIB } from '../../base/limits.ts';
import type { Memory } from './memory.ts';
import { TYPE_NAMES, type Pointer, type Wasm } from './wasm.ts';

/** A Lua value that JSON cannot hold. The message names it, as in "a function at spec.hook". */
export class Unconvertible extends Failure {}

interface Traversal {
  path: (string | number)[];
  visited: Map<Pointer, Path>;
  bytesLeft: number;
}

const BYTES_PER_VALUE = 8;

/** Converts between JSON and the values on a Lua stack, by Karmada's rules. */
export class Stack {
  private readonly wasm: Wasm;
  private readonly memory: Memory;
  private readonly state: Pointer;
  private readonly hasIntegers: boolean;

  constructor(wasm: Wasm, memory: Memory, state: Pointer, hasIntegers: boolean) {
    this.wasm = wasm;
    this.memory = memory;
    this.state = state;
    this.hasIntegers = hasIntegers;
  }

  get size(): number {
    return this.wasm._lua_gettop(this.state);
  }

  /** Nulls vanish, and lists close up over them. */
  push(value: Json | undefined): void {
    const { wasm, state } = this;
    if (value === null || value === undefined) {
      wasm._lua_pushnil(state);
    } else if (typeof value === 'boolean') {
      wasm._lua_pushboolean(state, Number(value));
    } else if (typeof value === 'string') {
      const { address, length } = this.memory.write(value);
      wasm._lua_pushlstring(state, address, length);
    } else if (typeof value !== 'number') {
      this.pushTable(value);
    } else if (this.hasIntegers && Number.isSafeInteger(value)) {
      wasm._lua_pushinteger(state, BigInt(value));
    } else {
      wasm._lua_pushnumber(state, value);
    }
  }

  private pushTable(table: Exclude<Json & object, null>): void {
    const { wasm, state } = this;
    this.reserve();
    wasm._lua_createtable(state, 0, 0);
    if (Array.isArray(table)) {
      let index = 0n;
      for (const item of table.filter((each) => each !== null)) {
        this.push(item);
        index += 1n;
        wasm._lua_rawseti(state, -2, index);
      }
      return;
    }
    for (const [key, value] of Object.entries(table)) {
      this.push(key);
      this.push(value);
      wasm._lua_rawset(state, -3);
    }
  }

  /** The value at an index from 1. An empty table reads as an empty list. */
  read(index: number): Json {
    return this.readValue(index, { path: [], visited: new Map(), bytesLeft: MAX_MANIFEST_BYTES });
  }

  private readValue(index: number, traversal: Traversal): Json {
    const { wasm, state } = this;
    const type = TYPE_NAMES[wasm._lua_type(state, index)] ?? 'nil';
    const length = type === 'string' ? Number(wasm._lua_rawlen(state, index)) : 0;
    traversal.bytesLeft -= BYTES_PER_VALUE + length;
    if (traversal.bytesLeft < 0) {
      throw new Unconvertible(`over ${MAX_MANIFEST_BYTES / MIB} MiB of data`);
    }

    if (type === 'nil') return null;
    if (type === 'boolean') return wasm._lua_toboolean(state, index) !== 0;
    if (type === 'string') return this.memory.read(wasm._lua_tolstring(state, index, 0), length);
    if (type === 'table') return this.readTable(index, traversal);
    if (type !== 'number') throw refusal(`a ${type}`, traversal, 'only data can leave a script');
    const number = wasm._lua_tonumberx(state, index, 0);
    if (Number.isFinite(number)) return number;
    throw refusal(
      String(number),
      traversal,
      'JSON has no such number; look for a division by zero',
    );
  }

  private readTable(index: number, traversal: Traversal): Json {
    const { wasm, state } = this;
    if (traversal.path.length >= MAX_NESTING) {
      throw new Unconvertible(`tables nested more than ${MAX_NESTING} levels deep`);
    }
    const identity = wasm._lua_topointer(state, index);
    const earlier = traversal.visited.get(identity);
    if (earlier !== undefined) {
      const hint = 'Karmada refuses any table that it reaches twice; make a copy for one place';
      throw refusal(`the same table at ${describePath(earlier) || 'the top'} and`, traversal, hint);
    }
    traversal.visited.set(identity, [...traversal.path]);

    const entries: [string | number, Json][] = [];
    this.reserve();
    wasm._lua_pushnil(state);
    const keyIndex = this.size;
    while (wasm._lua_next(state, index) !== 0) {
      const key = this.readValue(keyIndex, traversal);
      if (typeof key !== 'string' && typeof key !== 'number') {
        throw refusal('a table with a key that is neither a string nor a number', traversal);
      }
      traversal.path.push(key);
      entries.push([key, this.readValue(keyIndex + 1, traversal)]);
      traversal.path.pop();
      wasm._lua_settop(state, keyIndex);
    }
    return listOrMap(entries, traversal);
  }

  private reserve(): void {
    if (this.wasm._lua_checkstack(this.state, 4) === 0) throw new Failure('not enough memory');
  }
}

function listOrMap(entries: [string | number, Json][], traversal: Traversal): Json {
  const indexes = entries.map(([key]) => key).filter((key) => typeof key === 'number');
  if (indexes.length === 0 && entries.length > 0) return Object.fromEntries(entries);
  if (indexes.length < entries.length) {
    const hint = 'Karmada needs either a list or a map with string keys';
    throw refusal('a table with both list items and named fields', traversal, hint);
  }
  if (!indexes.every((key) => Number.isInteger(key) && key >= 1 && key <= indexes.length)) {
    const hint = 'Karmada needs the indexes 1, 2, 3 and so on; table.remove closes the gap';
    throw refusal('a list with gaps', traversal, hint);
  }
  return entries.sort(([a], [b]) => Number(a) - Number(b)).map(([, item]) => item);
}

function refusal(what: string, { path }: Traversal, hint?: string): Unconvertible {
  return new Unconvertible(path.length > 0 ? `${what} at ${describePath(path)}` : what, { hint });
}
