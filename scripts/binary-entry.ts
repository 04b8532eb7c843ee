// The binary's first code. With a start-up snapshot, it runs while the binary is built.
import { Console } from 'node:console';
import { startupSnapshot } from 'node:v8';
import { start } from '../src/entry.ts';
import { warmUp } from './warm-up.ts';

if (startupSnapshot.isBuildingSnapshot()) {
  warmUp();
  startupSnapshot.setDeserializeMainFunction(() => {
    // Node loses this in a snapshot, and Ink needs it.
    console.Console = Console;
    void start();
  });
} else {
  void start();
}
