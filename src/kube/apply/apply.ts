// What `kubectl apply` of a manifest would leave on a server, worked out without one.
import {
  isObject,
  isSameJson,
  mapAt,
  parseJson,
  withField,
  type Json,
  type JsonObject,
} from '../../base/json.ts';
import { isBuiltIn, isNamespace, isSecret } from '../kinds.ts';
import { LAST_APPLIED, type RawObject } from '../objects.ts';
import { fillDefaults, fillSchemaDefaults } from './defaults.ts';
import { mergeMaps } from './merge.ts';
import { asTyped } from './typed.ts';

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

function encodeStringData(secret: JsonObject): void {
  const encoded = Object.entries(mapAt(secret, 'stringData')).map(
    ([key, text]) =>
      [key, Buffer.from(typeof text === 'string' ? text : '').toString('base64')] as const,
  );
  if (encoded.length > 0) {
    secret.data = { ...mapAt(secret, 'data'), ...Object.fromEntries(encoded) };
  }
  delete secret.stringData;
}

/** The object as the server would store it. */
export function asStored(object: RawObject, schema?: Json): RawObject {
  if (!isBuiltIn(object)) {
    const stored = structuredClone(object);
    fillSchemaDefaults(stored, schema);
    return stored;
  }
  const stored = asTyped(object) as RawObject;
  fillDefaults(stored);
  if (isSecret(stored)) encodeStringData(stored);
  if (isNamespace(stored)) {
    mapAt(stored, 'metadata', 'labels')['kubernetes.io/metadata.name'] = stored.metadata.name;
  }
  return stored;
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
  const rules = { isStrategic: isBuiltIn(next), keepsDefaults: !hasOwnDefaults };
  const merged = asStored(mergeMaps({ last, next, live }, rules) as RawObject, schema);
  const isUnchanged = live && isSameJson(merged, asStored(live, schema));
  if (isUnchanged && recorded && isSameJson(last, next)) return live;
  // An older server lacks some of the defaults, and would not gain them.
  const stored = isUnchanged ? live : merged;
  return withField(
    stored,
    [...ANNOTATIONS, LAST_APPLIED],
    `${JSON.stringify(next)}\n`,
  ) as RawObject;
}
