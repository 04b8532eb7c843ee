// Reads the live workloads of one kind: their bindings, templates and members' copies.
import { catchFailure, Failure } from '../../base/errors.ts';
import { fieldAt, listAt, textAt, type JsonObject } from '../../base/json.ts';
import { bindingResource } from '../../karmada/api/binding.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { MemberListOptions } from '../../karmada/fleet/member.ts';
import { describeKey, type RawObject, type Resource } from '../../kube/objects.ts';
import type { CustomizationTarget } from '../customization.ts';

/** A workload that the old and the new rules are run on. */
export interface Subject {
  namespace: string | undefined;
  name: string;
  binding: JsonObject;
  template: JsonObject;
  copies: { cluster: string; replicas: number | undefined; object: JsonObject | undefined }[];
}

type Objects = Map<string, JsonObject>;

function byKey(objects: RawObject[]): Objects {
  return new Map(objects.map((each) => [describeKey(each.metadata), each]));
}

function placementOf(binding: RawObject) {
  return listAt(binding, 'spec', 'clusters').map((each) => ({
    cluster: textAt(each, 'name') ?? '',
    replicas: fieldAt(each, 'replicas') as number | undefined,
  }));
}

function binds(binding: RawObject, { apiVersion, kind }: CustomizationTarget): boolean {
  const bound = (key: string) => textAt(binding, 'spec', 'resource', key);
  return bound('apiVersion') === apiVersion && bound('kind') === kind;
}

/** A member that cannot be read is left out, with a failure. */
async function readMembers(
  fleet: LiveFleet,
  names: Iterable<string>,
  resource: Resource,
  options: MemberListOptions,
) {
  const members = new Map<string, Objects>();
  const failures: Failure[] = [];
  const read = async (name: string) => {
    const objects = await catchFailure(fleet.member(name).list(resource, options));
    if (!(objects instanceof Failure)) members.set(name, byKey(objects));
    else failures.push(new Failure(`${name} is left out: ${objects.message}`));
  };
  await Promise.all(Array.from(names, read));
  return { members, failures };
}

export async function readSubjects(
  fleet: LiveFleet,
  target: CustomizationTarget,
  namespace: string | undefined,
  signal: AbortSignal,
): Promise<{ subjects: Subject[]; failures: Failure[] }> {
  const served = await fleet.resourceFor(target);
  if (!served) {
    const message = `the control plane has no kind ${target.kind} in ${target.apiVersion}`;
    return { subjects: [], failures: [new Failure(message)] };
  }
  const resource = { ...served, version: target.apiVersion.replace(/.*\//, '') };
  const options = { namespace: resource.namespaced ? namespace : undefined, signal };

  const all = await fleet.client.list(bindingResource(resource.namespaced), options);
  const bindings = all.filter((binding) => binds(binding, target));
  const templates = byKey(await fleet.client.list(resource, options));
  const clusters = new Set(bindings.flatMap(placementOf).map(({ cluster }) => cluster));
  const { members, failures } = await readMembers(fleet, clusters, resource, options);

  const subjects = bindings.flatMap((binding): Subject[] => {
    const name = textAt(binding, 'spec', 'resource', 'name') ?? '';
    const key = { namespace: binding.metadata.namespace, name };
    const template = templates.get(describeKey(key));
    const copies = placementOf(binding).map((each) => ({
      ...each,
      object: members.get(each.cluster)?.get(describeKey(key)),
    }));
    return template ? [{ ...key, binding, template, copies }] : [];
  });
  return { subjects, failures };
}
