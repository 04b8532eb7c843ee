// Reads a template and its members' copies, in a form that is fit to be kept in a test case.
import { catchFailure, Failure, type Warn } from '../../base/errors.ts';
import {
  fieldAt,
  isObject,
  listAt,
  mapAt,
  textAt,
  withField,
  type Json,
  type JsonObject,
} from '../../base/json.ts';
import { bindingName, bindingResource } from '../../karmada/api/binding.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { Host } from '../../kube/host.ts';
import { LAST_APPLIED, type RawObject } from '../../kube/objects.ts';
import type { NamedObject } from '../../kube/resource-names.ts';
import { HIDDEN, withoutSecretValues } from '../../kube/secrets.ts';
import { readLiveObject, readMemberObject } from '../input-object.ts';

export interface CapturedCopy {
  cluster: string;
  /** Its share, if the workload has replicas. */
  replicas: number | undefined;
  object: JsonObject;
}

export interface Capture {
  template: JsonObject;
  copies: CapturedCopy[];
}

/** Of what a server sets, rules need only the generation, to tell whether a status is current. */
const KEPT_METADATA = ['name', 'namespace', 'generation'];
const ANNOTATIONS = ['metadata', 'annotations'];
const BOOKKEEPING = /^([\w-]+\.)*karmada\.io\/|^deployment\.kubernetes\.io\//;
const READ_BY_RULES = /^resourcetemplate\.karmada\.io\/(generation|retain-replicas)$/;

const isKept = (key: string) =>
  READ_BY_RULES.test(key) || (key !== LAST_APPLIED && !BOOKKEEPING.test(key));

/** Whether the text holds a Secret's manifest, in YAML or in JSON, however often that was quoted. */
const holdsSecret = (text: string) =>
  /\bkind[\\"']*\s*:[\s\\"']*Secret\b/.test(text) &&
  /((?<!meta)data|stringData)[\\"']*\s*:/.test(text);

/** Annotations too, since some controllers put a token there. */
function withKeysOnly(secret: JsonObject): JsonObject {
  return Object.keys(mapAt(secret, ...ANNOTATIONS)).reduce(
    (hidden, key) => withField(hidden, [...ANNOTATIONS, key], HIDDEN),
    withoutSecretValues(secret, true),
  );
}

/** An object may carry a whole Secret among its fields, as a Work does, or as text. */
function withSecretsHidden(value: Json, isSecret = false): Json {
  if (typeof value === 'string') return holdsSecret(value) ? HIDDEN : value;
  if (Array.isArray(value)) return value.map((each) => withSecretsHidden(each, isSecret));
  if (!isObject(value)) return value;
  const entries = Object.entries(isSecret || value.kind === 'Secret' ? withKeysOnly(value) : value);
  // The items of a typed list need not name their kind.
  const areSecrets = (key: string) => value.kind === 'SecretList' && key === 'items';
  return Object.fromEntries(
    entries.map(([key, field]) => [key, withSecretsHidden(field, areSecrets(key))]),
  );
}

function forKeeping(object: JsonObject): JsonObject {
  const metadata = Object.entries(mapAt(object, 'metadata')).filter(([key]) =>
    KEPT_METADATA.includes(key),
  );
  for (const field of ['labels', 'annotations']) {
    const own = Object.entries(mapAt(object, 'metadata', field)).filter(([key]) => isKept(key));
    if (own.length > 0) metadata.push([field, Object.fromEntries(own)]);
  }
  return mapAt(withSecretsHidden({ ...object, metadata: Object.fromEntries(metadata) }));
}

async function placementOf(template: JsonObject, fleet: LiveFleet, warn: Warn): Promise<Json[]> {
  const { kind, metadata } = template as RawObject;
  const key = { namespace: metadata.namespace, name: bindingName(kind, metadata.name) };
  const binding = await catchFailure(fleet.find(bindingResource(key.namespace !== undefined), key));
  const clusters = listAt(binding, 'spec', 'clusters');
  if (clusters.length > 0) return clusters;
  const reason = binding instanceof Failure ? binding.message : 'it is placed on no member';
  warn(`only the template is captured: ${reason}`);
  return [];
}

/** A copy that cannot be read is left out, with a warning. */
export async function capture(named: NamedObject, fleet: LiveFleet, host: Host): Promise<Capture> {
  const template = await readLiveObject(named, fleet);
  const read = async (target: Json): Promise<CapturedCopy[]> => {
    const cluster = textAt(target, 'name') ?? '';
    const object = await catchFailure(readMemberObject(named, cluster, fleet, host.signal));
    if (object instanceof Failure) {
      host.warn(`a copy is left out: ${object.message}`);
      return [];
    }
    const replicas = fieldAt(target, 'replicas') as number | undefined;
    return [{ cluster, replicas, object: forKeeping(object) }];
  };
  const copies = await Promise.all((await placementOf(template, fleet, host.warn)).map(read));
  return { template: forKeeping(template), copies: copies.flat() };
}
