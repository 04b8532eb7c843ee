// Reads inputs as Kubernetes manifests, each with the file that it came from.
import type { Warn } from '../../base/errors.ts';
import { isObject, textAt, type Json } from '../../base/json.ts';
import { MAX_MANIFEST_BYTES } from '../../base/limits.ts';
import type { Host } from '../host.ts';
import { readDocuments } from '../yaml/read.ts';
import type { SourceFile } from '../yaml/source.ts';
import { readInputs, type InputOptions } from './inputs.ts';

export interface Manifest {
  value: Json;
  source: SourceFile;
}

interface ManifestOptions extends Partial<Pick<InputOptions, 'recursive' | 'skips'>> {
  /** Errors then quote no line of a file that may hold a Secret. */
  hidesSecrets?: boolean;
}

export const MANIFEST_EXTENSIONS = ['.yaml', '.yml', '.json'];

/** Every document of the inputs, with each `kind: List` replaced by its items. */
export async function readManifests(
  inputs: readonly string[],
  host: Host,
  { recursive = false, skips, hidesSecrets = false }: ManifestOptions = {},
): Promise<Manifest[]> {
  const options = {
    recursive,
    skips,
    extensions: MANIFEST_EXTENSIONS,
    maxBytes: MAX_MANIFEST_BYTES,
  };
  const manifests: Manifest[] = [];
  for await (const source of readInputs(inputs, host, options)) {
    const shown = hidesSecrets && source.text.includes('Secret') ? source.redacted() : source;
    for (const manifest of manifestsIn(shown, host.warn)) manifests.push(manifest);
  }
  return manifests;
}

export function manifestsIn(source: SourceFile, warn: Warn): Manifest[] {
  const documents = readDocuments(source, { warn, recordsLines: true });
  return documents.flatMap(unwrapList).map((value) => ({ value, source }));
}

export function unwrapList(document: Json): Json[] {
  const kind = textAt(document, 'kind');
  if (!isObject(document) || !kind?.endsWith('List')) return [document];
  const items = document.items ?? (kind === 'List' ? [] : undefined);
  if (!Array.isArray(items)) return [document];
  for (const item of items) {
    // The server leaves the type out of the items of a typed list.
    if (kind === 'List' || !isObject(item)) continue;
    item.kind ??= kind.slice(0, -'List'.length);
    item.apiVersion ??= document.apiVersion ?? null;
  }
  return items.flatMap(unwrapList);
}
