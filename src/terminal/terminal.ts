// A terminal's streams and size, and the spinner.
import type { Readable, Writable } from 'node:stream';

export type InputStream = Readable & { isTTY?: boolean; setRawMode?: (isRaw: boolean) => void };
export type OutputStream = Writable & { isTTY?: boolean; columns?: number; rows?: number };

/** Where an Ink view is drawn and takes its keys. */
export interface Terminal {
  input: InputStream;
  output: OutputStream;
  hasColor: boolean;
  signal: AbortSignal;
  /** Keeps the line of progress away, until the function that it gives is called. */
  suspendMeter: () => () => void;
}

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

export const spinnerAt = (frame: number) => SPINNER.charAt(frame % SPINNER.length);

/** A pseudo-terminal that was never given a size reports zero. */
export function sizeOf({ columns, rows }: OutputStream) {
  return { columns: columns || 80, rows: rows || 24 };
}
