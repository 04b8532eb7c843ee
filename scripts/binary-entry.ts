// The binary's first code. It runs while the binary is built, to make its start-up snapshot.
import { Console } from 'node:console';
import { startupSnapshot } from 'node:v8';
import { start } from '../src/entry.ts';
import { warmUp } from './warm-up.ts';

const { stackTraceLimit } = Error;

warmUp();
startupSnapshot.setDeserializeMainFunction(() => {
  // Node loses this in a snapshot, and Ink needs it.
  console.Console = Console;
  // The warm-up stops inside Lua's loader, which has stacks turned off.
  Error.stackTraceLimit = stackTraceLimit;
  void start();
});
