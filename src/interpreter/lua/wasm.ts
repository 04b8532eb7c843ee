// The raw C API of wasmoon's Lua. Its wrappers cut strings at NUL and are ten times slower.
import { LuaFactory } from 'wasmoon';

/** An address in the module's memory. */
export type Pointer = number;

export interface Wasm {
  HEAPU8: Uint8Array;
  HEAP32: Int32Array;
  addFunction(callback: (...args: never[]) => number, signature: string): Pointer;
  _malloc(size: number): Pointer;
  _realloc(block: Pointer, size: number): Pointer;
  _free(block: Pointer): void;
  _luaL_newstate(): Pointer;
  _lua_setallocf(state: Pointer, allocator: Pointer, data: Pointer): void;
  _lua_setwarnf(state: Pointer, listener: Pointer, data: Pointer): void;
  _lua_checkstack(state: Pointer, slots: number): number;
  _lua_gettop(state: Pointer): number;
  _lua_settop(state: Pointer, index: number): void;
  _lua_type(state: Pointer, index: number): number;
  _lua_toboolean(state: Pointer, index: number): number;
  _lua_tonumberx(state: Pointer, index: number, isNumber: Pointer): number;
  _lua_tolstring(state: Pointer, index: number, length: Pointer): Pointer;
  _lua_topointer(state: Pointer, index: number): Pointer;
  _lua_rawlen(state: Pointer, index: number): bigint;
  _lua_next(state: Pointer, index: number): number;
  _lua_pushnil(state: Pointer): void;
  _lua_pushboolean(state: Pointer, value: number): void;
  _lua_pushnumber(state: Pointer, value: number): void;
  _lua_pushinteger(state: Pointer, value: bigint): void;
  _lua_pushlstring(state: Pointer, bytes: Pointer, length: number): Pointer;
  _lua_pushcclosure(state: Pointer, callback: Pointer, upvalues: number): void;
  _lua_createtable(state: Pointer, items: number, fields: number): void;
  _lua_rawset(state: Pointer, index: number): void;
  _lua_rawseti(state: Pointer, index: number, key: bigint): void;
  _lua_setglobal(state: Pointer, name: Pointer): void;
  _lua_getstack(state: Pointer, level: number, frame: Pointer): number;
  _lua_getinfo(state: Pointer, what: Pointer, frame: Pointer): number;
  _luaL_loadstring(state: Pointer, code: Pointer): number;
  _lua_pcallk(
    state: Pointer,
    args: number,
    results: number,
    handler: number,
    context: number,
    continuation: Pointer,
  ): number;
  [opener: `_luaopen_${string}`]: (state: Pointer) => number;
}

/** Indexed by what `lua_type` returns. */
export const TYPE_NAMES = [
  'nil',
  'boolean',
  'userdata',
  'number',
  'string',
  'table',
  'function',
  'userdata',
  'thread',
] as const;

/** Node's default. It cannot be read instead, since a snapshot's builder has none. */
export const STACK_TRACE_LIMIT = 10;

export async function loadWasm(): Promise<Wasm> {
  // As it starts, it formats the stacks of errors that it keeps for later. That is slow in a bundle.
  Error.stackTraceLimit = 0;
  try {
    return (await new LuaFactory().getLuaModule()).module as unknown as Wasm;
  } finally {
    Error.stackTraceLimit = STACK_TRACE_LIMIT;
  }
}
