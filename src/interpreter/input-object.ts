// Reads the object that a rule is run on, from a file or from the server.
import { catchFailure, Failure } from '../base/errors.ts';
import { isObject, textAt, withField, type JsonObject } from '../base/json.ts';
import { count } from '../base/text.ts';
import type { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import { readManifests } from '../kube/files/manifests.ts';
import type { Host } from '../kube/host.ts';
import { describeKey } from '../kube/objects.ts';
import type { NamedObject } from '../kube/resource-names.ts';

export async function readObjectFile(file: string, host: Host): Promise<JsonObject> {
  const manifests = await readManifests([file], host);
  const [manifest] = manifests;
  if (!manifest || manifests.length > 1) {
    const message = `holds ${count(manifests.length, 'object')}, and the rule takes exactly one`;
    throw new Failure(message, { location: { file } });
  }
  const { value, source } = manifest;
  const missing = ['kind', 'apiVersion'].find((field) => !textAt(value, field));
  if (isObject(value) && missing === undefined) return value;
  throw new Failure(`the object has no ${missing}`, { location: source.locate(value) });
}

/** kubectl hides them too, because they are longer than the rest of the object. */
const withoutManagedFields = (object: JsonObject) =>
  withField(object, ['metadata', 'managedFields']);

export async function readLiveObject(
  { type, name }: NamedObject,
  fleet: LiveFleet,
): Promise<JsonObject> {
  const resource = await fleet.resolveType(type);
  const key = { namespace: fleet.namespace, name };
  return withoutManagedFields(await fleet.client.read<JsonObject>(resource, key));
}

export async function readMemberObject(
  { type, name }: NamedObject,
  cluster: string,
  fleet: LiveFleet,
  signal: AbortSignal,
): Promise<JsonObject> {
  const resource = await fleet.resolveType(type);
  const key = { namespace: resource.namespaced ? fleet.namespace : undefined, name };
  const copy = await catchFailure(fleet.member(cluster).find(resource, key, { signal }));
  if (copy instanceof Failure) {
    throw new Failure(`cannot read ${cluster}: ${copy.message}`, { hint: copy.hint, cause: copy });
  }
  if (!copy) throw new Failure(`${cluster} has no ${resource.kind} ${describeKey(key)}`);
  return withoutManagedFields(copy);
}
