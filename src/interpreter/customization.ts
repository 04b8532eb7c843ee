// Reads a ResourceInterpreterCustomization: its target and its scripts.
import { groupBy } from '../base/collections.ts';
import { describeLocation, Failure, type Location, type Warn } from '../base/errors.ts';
import { textAt, type Json, type JsonObject } from '../base/json.ts';
import { CUSTOMIZATIONS } from '../karmada/api/resources.ts';
import type { Manifest } from '../kube/files/manifests.ts';
import { apiVersionOf } from '../kube/objects.ts';
import { SourceFile } from '../kube/yaml/source.ts';
import { count } from '../base/text.ts';
import { FieldReader, type IgnoredField } from './field-reader.ts';
import { RULES, type Operation, type Rule } from './rules.ts';
import { Script } from './script.ts';

export interface CustomizationTarget {
  apiVersion: string;
  kind: string;
}

export interface Customization {
  /** Empty when the manifest has none. So may be either part of the target. */
  name: string;
  target: CustomizationTarget;
  scripts: Map<Operation, Script>;
  location: Location;
  ignoredFields: IgnoredField[];
}

/** Picks the customizations out of a stream that may hold anything, as a chart's output does. */
export function findCustomizations(
  manifests: Manifest[],
  warn: Warn,
  note: Warn,
  warnOfField = warn,
): Customization[] {
  const found: Customization[] = [];
  const skipped = new Map<string, string[]>();
  for (const manifest of manifests) {
    const kind = textAt(manifest.value, 'kind');
    const file = manifest.source.name;
    if (kind === CUSTOMIZATIONS.kind) found.push(readCustomization(manifest, warnOfField));
    else skipped.set(file, [...(skipped.get(file) ?? []), kind ?? 'no kind']);
  }
  for (const [file, kinds] of skipped) {
    note(`${file}: skipped ${count(kinds.length, 'document')} (${[...new Set(kinds)].join(', ')})`);
  }
  for (const [name, namesakes] of groupBy(found, (each) => each.name)) {
    if (name === '' || namesakes.length === 1) continue;
    const places = namesakes.map(({ location }) => describeLocation(location)).join(', ');
    warn(`"${name}" is defined more than once (${places}); a server holds only one of them`);
  }
  if (found.length > 0) return found;
  throw new Failure(`found no ${CUSTOMIZATIONS.kind}`);
}

export function readCustomization({ value, source }: Manifest, warn: Warn): Customization {
  const apiVersion = apiVersionOf(CUSTOMIZATIONS);
  if (textAt(value, 'apiVersion') !== apiVersion) {
    const location = source.locate(value, 'apiVersion');
    throw new Failure(`a ${CUSTOMIZATIONS.kind} needs apiVersion ${apiVersion}`, { location });
  }
  const reader = new FieldReader(source);
  reader.noteOutdented(value);
  const spec = reader.map(value, 'spec', ['target', 'customizations']);
  const target = reader.map(spec, 'target', ['apiVersion', 'kind']);
  const rules = reader.map(
    spec,
    'customizations',
    RULES.map(({ field }) => field),
  );
  const name = reader.text(reader.map(value, 'metadata'), 'name');

  const scripts = new Map<Operation, Script>();
  for (const rule of RULES) {
    const script = readScript(reader.map(rules, rule.field, ['luaScript']), rule, reader);
    if (script) scripts.set(rule.operation, script);
  }
  for (const { location, message, hint } of reader.ignored) {
    warn(`${describeLocation(location)}: ${message}${hint ? `; ${hint}` : ''}`);
  }
  return {
    name,
    target: { apiVersion: reader.text(target, 'apiVersion'), kind: reader.text(target, 'kind') },
    scripts,
    location: source.locate(value),
    ignoredFields: reader.ignored,
  };
}

/** One from a server or a snapshot has no file, so errors name the object. */
export function readStoredCustomization(name: string, object: object, warn: Warn): Customization {
  return readCustomization({ value: object as Json, source: new SourceFile(name, '') }, warn);
}

function readScript(fields: JsonObject, rule: Rule, reader: FieldReader): Script | undefined {
  const text = reader.text(fields, 'luaScript');
  if (text === '') return undefined;
  const { source } = reader;
  const span = source.entry(fields, 'luaScript')?.value;
  if (span) return new Script(text, source, span);
  // One from the server, or merged in by an alias, has no lines but its own.
  return new Script(text, new SourceFile(`${source.name} (${rule.field})`, text));
}
