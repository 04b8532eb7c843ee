import { addAbortSignal, type Readable } from 'node:stream';
import { Failure } from '../../errors.ts';
import { MIB } from '../../limits.ts';

export function tooLarge(name: string, maxBytes: number): Failure {
  return new Failure(`larger than the limit of ${maxBytes / MIB} MiB`, {
    location: { file: name },
  });
}

/** Reads a stream to its end, and gives up as soon as it passes the limit. */
export async function readLimited(
  stream: Readable,
  { name, maxBytes, signal }: { name: string; maxBytes: number; signal: AbortSignal },
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of addAbortSignal(signal, stream) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge(name, maxBytes);
      chunks.push(chunk);
    }
  } finally {
    signal.throwIfAborted();
  }
  return Buffer.concat(chunks);
}
