// Reads a customization's fields, with errors that give their lines.
import { Failure, type Location } from '../base/errors.ts';
import {
  describeValue,
  fieldAt,
  isObject,
  textAt,
  type Json,
  type JsonObject,
} from '../base/json.ts';
import { didYouMean } from '../base/text.ts';
import type { SourceFile } from '../kube/yaml/source.ts';
import { templateHint } from '../kube/yaml/template.ts';
import { RULES } from './rules.ts';

/** A field that Karmada's type lacks, so that a rule under it never runs. */
export interface IgnoredField {
  location: Location;
  message: string;
  hint?: string;
}

/** The function that a misplaced script defines tells where it belongs. */
function placeOfScript(value: Json): string | undefined {
  const script = textAt(value, 'luaScript') ?? '';
  const rule = RULES.find(({ entry }) =>
    new RegExp(String.raw`function\s+${entry}\b`).test(script),
  );
  return rule && `${rule.entry} goes in spec.customizations.${rule.field}`;
}

export class FieldReader {
  readonly source: SourceFile;
  readonly ignored: IgnoredField[] = [];

  constructor(source: SourceFile) {
    this.source = source;
  }

  map(parent: Json, key: string, knownKeys?: string[]): JsonObject {
    const value = fieldAt(parent, key) ?? {};
    if (!isObject(value)) throw this.wrongType(parent, key, 'a map');
    if (knownKeys) this.noteIgnored(value, knownKeys);
    return value;
  }

  text(parent: Json, key: string): string {
    const value = fieldAt(parent, key) ?? '';
    if (typeof value !== 'string') throw this.wrongType(parent, key, 'a string');
    return value;
  }

  /** The top level may hold anything, such as anchors, so only what belongs further in is noted. */
  noteOutdented(object: Json): void {
    const parents = new Map<string, string>(
      RULES.map(({ field }) => [field, 'spec.customizations']),
    );
    for (const [key, parent] of parents.set('customizations', 'spec')) {
      if (fieldAt(object, key) === undefined) continue;
      this.ignore(key, this.source.locate(object, key), `it goes in ${parent}`);
    }
  }

  private ignore(key: string, location: Location, hint: string | undefined): void {
    this.ignored.push({ location, message: `Karmada ignores the field "${key}"`, hint });
  }

  private noteIgnored(map: JsonObject, knownKeys: string[]): void {
    for (const [key, value] of Object.entries(map)) {
      if (knownKeys.includes(key)) continue;
      const location = this.source.locate(map, key);
      const hint =
        templateHint(location.text) ?? didYouMean(key, knownKeys) ?? placeOfScript(value);
      this.ignore(key, location, hint);
    }
  }

  private wrongType(parent: Json, key: string, needed: string): Failure {
    const message = `${key} must be ${needed}, and is ${describeValue(fieldAt(parent, key))}`;
    const location = this.source.locate(parent, key);
    return new Failure(message, { location, hint: templateHint(location.text) });
  }
}
