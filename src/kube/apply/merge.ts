// kubectl's three-way merge of the last manifest, the new one, and the live object.
import { fieldAt, isObject, isSameJson, type Json, type JsonObject } from '../../base/json.ts';

/** The lists of built-in kinds that are merged item by item, and the fields that tell items apart. */
const MERGE_KEYS = new Map([
  ['containers', ['name']],
  ['env', ['name']],
  ['ephemeralContainers', ['name']],
  ['hostAliases', ['ip']],
  ['imagePullSecrets', ['name']],
  ['initContainers', ['name']],
  ['ownerReferences', ['uid']],
  ['ports', ['containerPort', 'port']],
  ['resourceClaims', ['name']],
  ['schedulingGates', ['name']],
  ['secrets', ['name']],
  ['topologySpreadConstraints', ['topologyKey']],
  ['volumeDevices', ['devicePath']],
  ['volumeMounts', ['mountPath']],
  ['volumes', ['name']],
  ['webhooks', ['name']],
]);

/** In these kinds, a list of such a name is replaced whole. */
const ATOMIC = new Set(['EndpointSlice ports', 'ServiceAccount imagePullSecrets']);

/** Each holds one of several alternatives, so a change to it drops the fields that it leaves out. */
const UNIONS = new Set(['strategy', 'volumes']);

export interface MergeRules {
  /** Whether lists are merged by key, as they are for built-in kinds. */
  isStrategic: boolean;
  /** Set where the server's defaults are not all known, so that an unchanged list keeps them. */
  keepsDefaults: boolean;
  kind: string;
}

interface Sides<T> {
  last: Json | undefined;
  next: T;
  live: Json | undefined;
}

const asList = (value: Json | undefined) => (Array.isArray(value) ? value : []);

/** Whether the live value is the written one with more fields. */
function covers(live: Json | undefined, written: Json): boolean {
  if (Array.isArray(written)) {
    const items = asList(live);
    return items.length === written.length && written.every((each, at) => covers(items[at], each));
  }
  if (!isObject(written)) return isSameJson(live, written);
  return Object.entries(written).every(([key, field]) => covers(fieldAt(live, key), field));
}

function mergeItems(field: string, { last, next, live }: Sides<Json[]>, rules: MergeRules): Json[] {
  const keys = MERGE_KEYS.get(field) ?? [];
  const identity = (item: Json) => keys.map((key) => fieldAt(item, key)).find(Boolean);
  const counterpart = (list: Json | undefined, item: Json) => {
    const namesakes = asList(list).filter((each) => identity(each) === identity(item));
    // One port can be listed for each protocol.
    return namesakes.find((each) => covers(each, item)) ?? namesakes[0];
  };
  const written = next.map((item) =>
    mergeValue(
      field,
      { last: counterpart(last, item), next: item, live: counterpart(live, item) },
      rules,
    ),
  );
  const others = asList(live).filter(
    (item) => !counterpart(next, item) && !counterpart(last, item),
  );

  // What others added keeps its place before the written items that followed it.
  const position = (item: Json) =>
    asList(live).findIndex((each) => identity(each) === identity(item));
  const merged: Json[] = [];
  for (const item of written) {
    const preceding = others.filter((other) => position(other) < position(item));
    merged.push(...others.splice(0, preceding.length), item);
  }
  return [...merged, ...others];
}

function mergeValue(field: string, sides: Sides<Json>, rules: MergeRules): Json {
  const { last, next, live } = sides;
  if (isObject(next)) {
    const merged = mergeMaps({ last, next, live }, rules);
    if (!rules.isStrategic || !UNIONS.has(field) || isSameJson(merged, live)) return merged;
    return Object.fromEntries(Object.entries(merged).filter(([key]) => Object.hasOwn(next, key)));
  }
  if (!Array.isArray(next) || !Array.isArray(live)) return next;
  if (rules.isStrategic && MERGE_KEYS.has(field) && !ATOMIC.has(`${rules.kind} ${field}`)) {
    return mergeItems(field, { last, next, live }, rules);
  }
  return rules.keepsDefaults && isSameJson(last, next) && covers(live, next) ? live : next;
}

/** What the last manifest had and the new one lacks is removed. What neither has is kept. */
export function mergeMaps({ last, next, live }: Sides<JsonObject>, rules: MergeRules): JsonObject {
  const merged = new Map(Object.entries(isObject(live) ? live : {}));
  for (const key of Object.keys(isObject(last) ? last : {})) {
    if (!Object.hasOwn(next, key)) merged.delete(key);
  }
  for (const [key, value] of Object.entries(next)) {
    const sides = { last: fieldAt(last, key), next: value, live: fieldAt(live, key) };
    if (value === null) merged.delete(key);
    else merged.set(key, mergeValue(key, sides, rules));
  }
  return Object.fromEntries(merged);
}
