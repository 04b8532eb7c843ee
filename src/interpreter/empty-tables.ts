// Lua cannot tell an empty list from an empty map. Karmada drops both from a result, except where
// one of the rule's inputs was empty at the same path.
import { isObject, type Json } from '../base/json.ts';

type EmptyTypes = Map<string, 'list' | 'map'>;

const isEmptyTable = (value: Json) => Array.isArray(value) && value.length === 0;

// List positions are no part of a path.
const pathTo = (path: string, key: string) => `${path}\0${key}`;

function recordEmptyTypes(value: Json, path: string, emptyTypes: EmptyTypes): void {
  if (Array.isArray(value)) {
    if (value.length === 0 && !emptyTypes.has(path)) emptyTypes.set(path, 'list');
    for (const item of value) recordEmptyTypes(item, path, emptyTypes);
  } else if (isObject(value)) {
    const entries = Object.entries(value);
    if (entries.length === 0) emptyTypes.set(path, 'map');
    for (const [key, item] of entries) recordEmptyTypes(item, pathTo(path, key), emptyTypes);
  }
}

/** One pass: a table that only becomes empty here stays. */
function resolveChildren(value: Json, path: string, emptyTypes: EmptyTypes): Json {
  const resolve = (child: Json, childPath: string): Json[] => {
    if (!isEmptyTable(child)) return [resolveChildren(child, childPath, emptyTypes)];
    if (!emptyTypes.has(childPath)) return [];
    return [emptyTypes.get(childPath) === 'map' ? {} : []];
  };
  if (Array.isArray(value)) return value.flatMap((item) => resolve(item, path));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, child]) =>
    resolve(child, pathTo(path, key)).map((kept) => [key, kept] as const),
  );
  return Object.fromEntries(entries);
}

export function resolveEmptyTables(result: Json, expected: 'list' | 'map', inputs: Json[] = []) {
  if (isEmptyTable(result)) return expected === 'map' ? {} : [];
  const emptyTypes: EmptyTypes = new Map();
  for (const input of inputs) recordEmptyTypes(input, '', emptyTypes);
  return resolveChildren(result, '', emptyTypes);
}
