// Reads the text of what -f and similar flags name: files, URLs and standard input.
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { codeOf } from '../../base/errors.ts';
import { MAX_MANIFEST_BYTES } from '../../base/limits.ts';
import type { Host } from '../host.ts';
import { SourceFile } from '../yaml/source.ts';
import { readBytes, readLimited, unzipped } from './bytes.ts';
import { expandPath, fileFailure, type ExpandOptions } from './expand.ts';

export interface InputOptions {
  skips?: ExpandOptions['skips'];
  recursive: boolean;
  extensions: readonly string[];
  maxBytes: number;
}

export const STDIN = '-';

/** Reads each file, directory, glob, URL or `-` in turn. A file that is named twice is read once. */
export async function* readInputs(
  inputs: readonly string[],
  host: Host,
  options: InputOptions,
): AsyncGenerator<SourceFile> {
  const { maxBytes } = options;
  const seen = new Set<string>();
  for (const input of inputs) {
    if (isStream(input)) {
      yield await readStream(input, host, maxBytes);
    } else {
      for (const file of await expandPath(input, { ...options, cwd: host.cwd })) {
        const absolute = path.resolve(host.cwd, file);
        if (!seen.has(absolute)) yield await readFile(file, host, maxBytes);
        seen.add(absolute);
      }
    }
  }
}

/** Standard input or a URL, as opposed to a path. */
export const isStream = (input: string) => input === STDIN || /^https?:\/\//.test(input);

async function readStream(input: string, host: Host, maxBytes: number): Promise<SourceFile> {
  if (input === STDIN) {
    const limit = { name: 'STDIN', maxBytes, signal: host.signal };
    return decode(limit.name, await readLimited(host.stdin, limit), maxBytes);
  }
  const { download } = await import('./download.ts');
  return decode(input, await download(input, host, maxBytes), maxBytes);
}

export async function readFile(name: string, host: Host, maxBytes: number): Promise<SourceFile> {
  try {
    const limit = { name, maxBytes, signal: host.signal };
    return decode(name, await readBytes(path.resolve(host.cwd, name), limit), maxBytes);
  } catch (error) {
    throw codeOf(error) === undefined ? error : fileFailure(name, error);
  }
}

function decode(name: string, bytes: Buffer, maxBytes: number): SourceFile {
  return new SourceFile(name, legacyHookDecode(unzipped(name, bytes, maxBytes), 'utf-8'));
}

/** One file, URL or `-`, whatever its format. */
export async function readOneInput(input: string, host: Host): Promise<SourceFile> {
  if (!isStream(input)) return readFile(input, host, MAX_MANIFEST_BYTES);
  return readStream(input, host, MAX_MANIFEST_BYTES);
}
