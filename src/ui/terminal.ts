import type { Readable, Writable } from 'node:stream';

export type InputStream = Readable & { isTTY?: boolean };
export type OutputStream = Writable & { isTTY?: boolean; columns?: number; rows?: number };

/** Where an Ink view is drawn and takes its keys. */
export interface Terminal {
  input: InputStream;
  output: OutputStream;
  hasColor: boolean;
  signal: AbortSignal;
}
