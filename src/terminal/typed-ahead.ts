// Throws away what was typed before a question is shown, since that was meant for something else.
import { setImmediate } from 'node:timers/promises';
import type { InputStream } from './terminal.ts';

/** Only between two immediates is the event loop sure to poll for input. */
async function poll(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

export async function discardTypedAhead(input: InputStream): Promise<void> {
  // Otherwise the terminal keeps an unfinished line to itself.
  input.setRawMode?.(true);
  try {
    // A read starts the stream, and takes all that it has.
    input.read();
    do await poll();
    while (input.read() !== null);
  } finally {
    input.setRawMode?.(false);
  }
}
