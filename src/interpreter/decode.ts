// Reads loose JSON into one of Karmada's typed values, as Go does: fields match in any letter
// case, unknown and empty ones are dropped, and quantities take their canonical form.
import { Failure } from '../base/errors.ts';
import {
  describePath,
  describeValue,
  isObject,
  type Json,
  type JsonObject,
  type Path,
} from '../base/json.ts';
import { canonicalQuantity } from '../kube/quantity.ts';
import { compareText } from '../base/text.ts';

/**
 * Each structure's fields and their types. A type is a scalar's or a structure's name, `[]T` for
 * a list or `{}T` for a map. `*T` keeps a zero value that was given, and `T!` is always present.
 */
export type GoTypes = Record<string, Record<string, string>>;

/** How fields' names must match. */
type Letters = 'any case' | 'exact';

/** The message reads "the string "3" at replicas, where Karmada needs a whole number". */
export class Mismatch extends Failure {
  readonly path: Path;
  readonly needed: string;

  constructor(value: Json, path: Path, needed: string) {
    const place = path.length > 0 ? ` at ${describePath(path)}` : '';
    super(`${describeValue(value)}${place}, where Karmada needs ${needed}`);
    this.path = path;
    this.needed = needed;
  }
}

const isInteger = (value: Json, bits: number) =>
  typeof value === 'number' && Number.isInteger(value) && Math.abs(value + 0.5) < 2 ** (bits - 1);

const SCALARS: Record<string, { needed: string; accepts: (value: Json) => boolean; zero?: Json }> =
  {
    any: { needed: 'anything', accepts: () => true },
    bool: { needed: 'true or false', accepts: (value) => typeof value === 'boolean', zero: false },
    string: { needed: 'a string', accepts: (value) => typeof value === 'string', zero: '' },
    int32: {
      needed: 'a whole number below 2^31',
      accepts: (value) => isInteger(value, 32),
      zero: 0,
    },
    int64: { needed: 'a whole number', accepts: (value) => isInteger(value, 64), zero: 0 },
    intOrString: {
      needed: 'a whole number or a string',
      accepts: (value) => typeof value === 'string' || isInteger(value, 32),
    },
    time: {
      needed: 'a time such as 2026-01-31T12:00:00Z',
      accepts: (value) =>
        typeof value === 'string' && /^\d{4}(-\d\d){2}T[\d:.]+(Z|[-+][\d:]+)$/.test(value),
    },
  };

export function decode(
  value: Json,
  type: string,
  schema: GoTypes,
  path: Path = [],
  letters: Letters = 'any case',
): Json {
  if (type === 'quantity') return decodeQuantity(value, path);
  const scalar = SCALARS[type];
  if (scalar) {
    if (value === null) return scalar.zero ?? null;
    if (scalar.accepts(value)) return value;
    throw new Mismatch(value, path, scalar.needed);
  }
  const inner = type.slice(2);
  if (type.startsWith('[]')) {
    if (value === null) return null;
    if (!Array.isArray(value)) throw new Mismatch(value, path, 'a list');
    // Positions count from 1, as the script's author counts them.
    return value.map((item, index) => decode(item, inner, schema, [...path, index + 1], letters));
  }
  if (!isObject(value)) throw new Mismatch(value, path, 'a map');
  if (!type.startsWith('{}')) {
    return decodeStructure(value, schema[type] ?? {}, schema, path, letters);
  }
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, item]) => [key, decode(item, inner, schema, [...path, key], letters)]),
  );
}

function decodeQuantity(value: Json, path: Path): string {
  const mismatch = () => new Mismatch(value, path, 'a quantity such as 500m or 1Gi');
  if (typeof value !== 'string' && typeof value !== 'number') throw mismatch();
  try {
    return canonicalQuantity(String(value).trim());
  } catch {
    throw mismatch();
  }
}

function decodeStructure(
  map: JsonObject,
  fields: GoTypes[string],
  schema: GoTypes,
  path: Path,
  letters: Letters,
) {
  const keys = letters === 'exact' ? [] : Object.keys(map).sort(compareText);
  const spellings = new Map(keys.map((key) => [key.toLowerCase(), key]));
  const structure: JsonObject = {};
  for (const field in fields) {
    const marked = fields[field] ?? '';
    const isRequired = marked.endsWith('!');
    const key = spellings.get(field.toLowerCase()) ?? field;
    const given = map[key] ?? null;
    if (given === null && !isRequired) continue;
    const type = marked.replace(/^\*|!$/g, '');
    const value = decode(given, type, schema, [...path, key], letters);
    if (isRequired || marked.startsWith('*') || !isEmpty(value, type)) structure[field] = value;
  }
  return structure;
}

function isEmpty(value: Json, type: string): boolean {
  const isCollection = type.startsWith('[]') || type.startsWith('{}');
  return isCollection ? Object.keys(value ?? {}).length === 0 : value === SCALARS[type]?.zero;
}
