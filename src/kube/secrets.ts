// Takes the values out of a Secret, wherever it holds them, and keeps their keys.
import { isObject, mapAt, parseJson, textAt, withField, type JsonObject } from '../base/json.ts';
import { LAST_APPLIED } from './objects.ts';

/** It is not base64, so a server refuses a Secret that has it, and no real value is overwritten. */
export const HIDDEN = '(hidden)';

const VALUE_FIELDS = ['data', 'stringData'];
const ANNOTATIONS = ['metadata', 'annotations'];

function hideIn(secret: JsonObject, field: string): JsonObject {
  const values = secret[field];
  if (!isObject(values)) return values ? withField(secret, [field], HIDDEN) : secret;
  const hidden = Object.keys(values).map((key) => [key, HIDDEN] as const);
  return withField(secret, [field], Object.fromEntries(hidden));
}

/** Other tools keep a copy of the manifest in an annotation, as kubectl does. */
function hideCopy(secret: JsonObject, key: string): JsonObject {
  const path = [...ANNOTATIONS, key];
  const text = textAt(secret, ...path) ?? '';
  const copy = parseJson(text);
  if (isObject(copy) && VALUE_FIELDS.some((field) => field in copy)) {
    return withField(secret, path, JSON.stringify(withoutSecretValues(copy, true)));
  }
  const mayHoldValues = (key === LAST_APPLIED && !copy) || /\b(data|stringData)"?:/.test(text);
  return mayHoldValues ? withField(secret, path, HIDDEN) : secret;
}

/** Any other object is returned as it is. */
export function withoutSecretValues<T extends JsonObject>(
  object: T,
  isSecret = object.kind === 'Secret',
): T {
  if (!isSecret) return object;
  const hidden = VALUE_FIELDS.reduce<JsonObject>(hideIn, object);
  return Object.keys(mapAt(object, ...ANNOTATIONS)).reduce(hideCopy, hidden) as T;
}

export function hasHiddenValues(object: JsonObject): boolean {
  return object.kind === 'Secret' && Object.values(mapAt(object, 'data')).includes(HIDDEN);
}
