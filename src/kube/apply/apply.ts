// What `kubectl apply` of a manifest would leave on a server, worked out without one.
import {
  fieldAt,
  isObject,
  isSameJson,
  listAt,
  mapAt,
  parseJson,
  textAt,
  withField,
  type Json,
  type JsonObject,
} from '../../base/json.ts';
import { isBuiltIn } from '../kinds.ts';
import { LAST_APPLIED, type RawObject } from '../objects.ts';
import { mergeMaps } from './merge.ts';
import { asStored } from './stored.ts';

const ANNOTATIONS = ['metadata', 'annotations'];
const SERVER_METADATA = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'managedFields',
];

export interface ApplyOptions {
  /** The OpenAPI schema of a custom resource. */
  schema?: Json;
  /** Set if the caller fills in all of the kind's defaults. */
  hasOwnDefaults?: boolean;
  /** Stands in for the last-applied annotation of an object that has none. */
  lastApplied?: JsonObject;
}

/** A manifest that was exported from a server has fields that applying it does not set. */
export function asWritten(manifest: RawObject): RawObject {
  const paths = [
    ['status'],
    [...ANNOTATIONS, LAST_APPLIED],
    ...SERVER_METADATA.map((field) => ['metadata', field]),
  ];
  const written = paths.reduce<JsonObject>((each, path) => withField(each, path), manifest);
  return withField(written, ANNOTATIONS, mapAt(written, ...ANNOTATIONS)) as RawObject;
}

export function lastAppliedOf({ metadata }: RawObject): JsonObject | undefined {
  const last = parseJson(metadata.annotations?.[LAST_APPLIED] ?? '');
  return isObject(last) ? last : undefined;
}

export function withoutLastApplied<T extends JsonObject>(object: T): T {
  const { [LAST_APPLIED]: _removed, ...others } = mapAt(object, ...ANNOTATIONS);
  return withField(object, ANNOTATIONS, Object.keys(others).length > 0 ? others : undefined) as T;
}

/** `asLive` is `live` with our defaults. Those that it lacks, an older server would not add now. */
function withoutNewDefaults(
  merged: Json,
  asLive: Json | undefined,
  live: Json | undefined,
): Json | undefined {
  if (isSameJson(merged, asLive)) return live;
  if (Array.isArray(merged)) {
    return merged.map((item) => {
      const name = textAt(item, 'name');
      const at = listAt(asLive).findIndex((each) => name && textAt(each, 'name') === name);
      return withoutNewDefaults(item, listAt(asLive)[at], listAt(live)[at]) ?? item;
    });
  }
  if (!isObject(merged) || !isObject(live)) return merged;
  const entries = Object.entries(merged).flatMap(([key, field]) => {
    const kept = withoutNewDefaults(field, fieldAt(asLive, key), fieldAt(live, key));
    return kept === undefined ? [] : [[key, kept] as const];
  });
  return Object.fromEntries(entries);
}

/** If applying it changes nothing, this is `live` itself. */
export function applyManifest(
  manifest: RawObject,
  live: RawObject | undefined,
  { schema, hasOwnDefaults = false, lastApplied }: ApplyOptions = {},
): RawObject {
  const next = asWritten(manifest);
  const recorded = live && lastAppliedOf(live);
  const last = lastApplied ?? (recorded && asWritten(recorded as RawObject));
  const rules = { kind: next.kind, isStrategic: isBuiltIn(next), keepsDefaults: !hasOwnDefaults };
  const merged = asStored(mergeMaps({ last, next, live }, rules) as RawObject, schema);
  const stored = withoutNewDefaults(merged, live && asStored(live, schema), live) as RawObject;
  if (stored === live && recorded && isSameJson(last, next)) return live;
  const annotation = `${JSON.stringify(next)}\n`;
  return withField(stored, [...ANNOTATIONS, LAST_APPLIED], annotation) as RawObject;
}
