// The binary's first code. It runs while the binary is built, to make its start-up snapshot.
import { Console } from 'node:console';
import { startupSnapshot } from 'node:v8';
import { start } from '../src/entry.ts';
import { STACK_TRACE_LIMIT } from '../src/interpreter/lua/wasm.ts';
import { warmUp } from './warm-up.ts';

warmUp();
startupSnapshot.setDeserializeMainFunction(() => {
  // Node loses this in a snapshot, and Ink needs it.
  console.Console = Console;
  // The warm-up stops inside Lua's loader, which has stacks turned off.
  Error.stackTraceLimit = STACK_TRACE_LIMIT;
  void start();
});
