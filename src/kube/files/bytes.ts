// Reads and unzips files and streams within a size limit.
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { addAbortSignal, PassThrough, pipeline, type Readable } from 'node:stream';
import { gunzipSync } from 'node:zlib';
import { codeOf, Failure, messageOf } from '../../base/errors.ts';
import { MIB } from '../../base/limits.ts';

interface Limit {
  name: string;
  maxBytes: number;
  signal: AbortSignal;
}

function tooLarge(name: string, maxBytes: number): Failure {
  return new Failure(`larger than the limit of ${maxBytes / MIB} MiB`, {
    location: { file: name },
  });
}

/** Reads a stream to its end, and gives up as soon as it passes the limit. */
export async function readLimited(
  stream: Readable,
  { name, maxBytes, signal }: Limit,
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

/** A file that is too large is refused unread. A pipe, as from `<(…)`, has no size to go by. */
export async function readBytes(file: string, limit: Limit): Promise<Buffer> {
  const entry = statSync(file);
  if (!entry.isFile()) {
    // A blocked read of a pipe cannot be aborted, so we read from a second stream that can.
    const relay = new PassThrough();
    pipeline(createReadStream(file), relay, () => {});
    return readLimited(relay, limit);
  }
  if (entry.size > limit.maxBytes) throw tooLarge(limit.name, limit.maxBytes);
  return readFileSync(file);
}

/** The bytes themselves, unless they are gzipped. The limit then holds for what they unzip to. */
export function unzipped(name: string, bytes: Buffer, maxBytes: number): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: maxBytes, chunkSize: MIB });
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(name, maxBytes);
    throw new Failure(`cannot be unzipped: ${messageOf(error)}`, { location: { file: name } });
  }
}
