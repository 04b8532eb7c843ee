// Reads and describes JSON whose structure has not been checked.
export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Follows keys into nested maps; undefined as soon as one is missing. */
export function fieldAt(value: unknown, ...keys: string[]): Json | undefined {
  let current = value;
  for (const key of keys) {
    if (!isObject(current) || !Object.hasOwn(current, key)) return undefined;
    current = current[key];
  }
  return current as Json | undefined;
}

export function textAt(value: unknown, ...keys: string[]): string | undefined {
  const found = fieldAt(value, ...keys);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

/** Empty unless there is a list. */
export function listAt(value: unknown, ...keys: string[]): Json[] {
  const found = fieldAt(value, ...keys);
  return Array.isArray(found) ? found : [];
}

/** Names a value in an error message: `the string "3"`, `a list`. */
export function describeValue(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object') return 'a map';
  const text = JSON.stringify(value);
  return `the ${typeof value} ${text.length > 60 ? `${text.slice(0, 57)}…"` : text}`;
}

export type Path = readonly (string | number)[];

/** Writes a path as `spec.ports[0].name`. */
export function describePath(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[\w-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  });
  return steps.join('').replace(/^\./, '');
}

/** Undefined when the text is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** Empty unless there is a map. */
export function mapAt(value: unknown, ...keys: string[]): JsonObject {
  const found = fieldAt(value, ...keys);
  return isObject(found) ? found : {};
}

/** A copy with one field set, or without a value removed. It shares all that is unchanged. */
export function withField(map: JsonObject, keys: readonly string[], value?: Json): JsonObject {
  const [key, ...rest] = keys;
  if (key === undefined || fieldAt(map, ...keys) === value) return map;
  const inner = rest.length > 0 ? withField(mapAt(map, key), rest, value) : value;
  if (inner !== undefined) return { ...map, [key]: inner };
  const { [key]: _removed, ...others } = map;
  return others;
}

/** As Kubernetes compares objects: a null field is the same as an absent one. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if ((a ?? null) === (b ?? null)) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => isSameJson(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return false;
  for (const key in a) {
    if (!isSameJson(a[key], Object.hasOwn(b, key) ? b[key] : undefined)) return false;
  }
  return Object.keys(b).every((key) => Object.hasOwn(a, key) || (b[key] ?? null) === null);
}

export function withoutNulls(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([, field]) => (field ?? null) !== null);
  return Object.fromEntries(entries.map(([key, field]) => [key, withoutNulls(field)]));
}

/** Every value at a dotted path, which runs through each item of a list. */
export function valuesAt(root: Json, path: string): Json[] {
  let values = [root];
  for (const key of path.split('.')) {
    if (values.length === 0) break;
    if (key) values = values.flatMap((each) => fieldAt(each, key) ?? []);
  }
  return values;
}

const MAX_KEPT_ANSWERS = 5000;

/**
 * A pure function that keeps its answers, by the whole text of its arguments. It suits what is
 * asked of each of a workload's copies. No caller may change an answer.
 */
export function keepingAnswers<A extends Json[], R>(
  compute: (...values: A) => R,
): (...values: A) => R {
  const kept = new Map<string, R>();
  return (...values) => {
    const key = JSON.stringify(values);
    if (kept.has(key)) return kept.get(key) as R;
    if (kept.size === MAX_KEPT_ANSWERS) kept.clear();
    const answer = compute(...values);
    kept.set(key, answer);
    return answer;
  };
}
