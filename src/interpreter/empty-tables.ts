// Lua cannot tell an empty list from an empty map. Karmada drops both from a result, except where
// one of the rule's inputs was empty at the same path.
import { isObject, type Json } from '../base/json.ts';

type EmptyShapes = Map<string, 'list' | 'map'>;

const isEmptyTable = (value: Json) => Array.isArray(value) && value.length === 0;

// List positions are no part of a path.
const pathTo = (path: string, key: string) => `${path}\0${key}`;

function noteEmpties(value: Json, path: string, shapes: EmptyShapes): void {
  if (Array.isArray(value)) {
    if (value.length === 0 && !shapes.has(path)) shapes.set(path, 'list');
    for (const item of value) noteEmpties(item, path, shapes);
  } else if (isObject(value)) {
    const entries = Object.entries(value);
    if (entries.length === 0) shapes.set(path, 'map');
    for (const [key, item] of entries) noteEmpties(item, pathTo(path, key), shapes);
  }
}

/** One pass: a table that only becomes empty here stays. */
function resolveChildren(value: Json, path: string, shapes: EmptyShapes): Json {
  const resolve = (child: Json, childPath: string): Json[] => {
    if (!isEmptyTable(child)) return [resolveChildren(child, childPath, shapes)];
    if (!shapes.has(childPath)) return [];
    return [shapes.get(childPath) === 'map' ? {} : []];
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
  const shapes: EmptyShapes = new Map();
  for (const input of inputs) noteEmpties(input, '', shapes);
  return resolveChildren(result, '', shapes);
}
