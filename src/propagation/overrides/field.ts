// The field overrider: patches the JSON or YAML that a string holds.
import { Failure } from '../../base/errors.ts';
import { withGoEscapes } from '../../base/escapes.ts';
import { isObject, parseJson, type Json } from '../../base/json.ts';
import { compareText } from '../../base/text.ts';
import type { FieldOverrider } from '../../karmada/api/policy.ts';
import { readDocuments } from '../../kube/yaml/read.ts';
import { SourceFile } from '../../kube/yaml/source.ts';
import { writeYaml } from '../../kube/yaml/write.ts';
import { applyPatch, type PatchOperation } from './json-patch.ts';

// JavaScript would put keys such as "80" first, and respell 1.0 or a long number. So each key gets a
// prefix, and each scalar is kept as the text that it was written as.
const KEY_OR_SCALAR = /("(?:[^"\\]|\\.)*")(\s*:)?|[^\s"[\]{}:,]+/g;
const prefixed = (key: string) => `.${key}`;

function parseVerbatim(text: string): Json {
  const quoted = text.replace(KEY_OR_SCALAR, (token, key: string, colon?: string) =>
    colon ? `".${key.slice(1)}:` : JSON.stringify(token),
  );
  return JSON.parse(quoted) as Json;
}

/** Karmada writes the keys of a patch's value in order. */
function asVerbatim(value: unknown): Json {
  if (Array.isArray(value)) return value.map(asVerbatim);
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const keys = Object.keys(value).sort(compareText);
  return Object.fromEntries(keys.map((key) => [prefixed(key), asVerbatim(value[key])]));
}

function writeVerbatim(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(writeVerbatim).join()}]`;
  if (!isObject(value)) return String(value);
  const entries = Object.entries(value).map(
    ([key, field]) => `${JSON.stringify(key.slice(1))}:${writeVerbatim(field)}`,
  );
  return `{${entries.join()}}`;
}

function patchJson(text: string, operations: PatchOperation[], fieldPath: string): string {
  if (parseJson(text) === undefined) throw new Failure(`${fieldPath} does not hold JSON`);
  const verbatim = operations.map((each) => ({ ...each, value: asVerbatim(each.value) }));
  return withGoEscapes(writeVerbatim(applyPatch(parseVerbatim(text), verbatim, prefixed)));
}

function parseYaml(text: string, fieldPath: string): Json {
  try {
    const options = { warn() {}, recordsLines: false };
    return readDocuments(new SourceFile(fieldPath, text), options)[0] ?? null;
  } catch (error) {
    // The parser's message can quote the text, which may be secret.
    throw error instanceof Failure ? new Failure(`${fieldPath} does not hold YAML`) : error;
  }
}

export function overrideField(text: string, { fieldPath, json, yaml }: FieldOverrider): string {
  const patches = yaml?.length ? yaml : (json ?? []);
  // Only an older webhook lets such an overrider in.
  if (patches.length === 0) return '';
  const operations = patches.map(({ subPath, ...rest }) => ({ ...rest, path: subPath }));
  if (!yaml?.length) return patchJson(text, operations, fieldPath);
  return writeYaml(applyPatch(parseYaml(text, fieldPath), operations), { keepsMarks: true });
}
