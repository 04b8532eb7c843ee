// Reads the live workloads of one kind: their bindings, templates and members' copies.
import { Failure, settle } from '../../errors.ts';
import { fieldAt, textAt, type Json, type JsonObject } from '../../json.ts';
import type { LiveFleet } from '../../karmada/live-fleet.ts';
import { CLUSTER_RESOURCE_BINDINGS, RESOURCE_BINDINGS } from '../../karmada/resources.ts';
import type { Client } from '../../kube/api/client.ts';
import { describeKey, type KubeObject } from '../../kube/objects.ts';
import { withTimeLimit } from '../../kube/time.ts';
import type { Target } from '../customization.ts';

export interface Subject {
  namespace: string | undefined;
  name: string;
  binding: JsonObject;
  template: JsonObject;
  copies: { cluster: string; replicas: number | undefined; object: JsonObject | undefined }[];
}

const MEMBER_TIME_LIMIT = 30_000;

export function listAt(value: unknown, ...keys: string[]): Json[] {
  const found = fieldAt(value, ...keys);
  return Array.isArray(found) ? found : [];
}

export async function readSubjects(
  fleet: LiveFleet,
  target: Target,
  namespace: string | undefined,
  signal: AbortSignal,
) {
  const served = await fleet.resourceFor(target);
  if (!served)
    return {
      subjects: [],
      failures: [
        new Failure(`the control plane has no kind ${target.kind} in ${target.apiVersion}`),
      ],
    };
  const resource = { ...served, version: target.apiVersion.replace(/.*\//, '') };
  const scope = resource.namespaced ? namespace : undefined;
  const listIn = async (client: Client, limited = signal) => {
    const objects = await client.list(resource, { namespace: scope, signal: limited });
    return new Map(
      objects.map((each) => [
        describeKey(each.metadata),
        { ...each, ...target } as unknown as JsonObject,
      ]),
    );
  };
  const isOurs = (binding: KubeObject) =>
    (['apiVersion', 'kind'] as const).every(
      (key) => textAt(binding, 'spec', 'resource', key) === target[key],
    );
  const bindings = (
    await fleet.list(resource.namespaced ? RESOURCE_BINDINGS : CLUSTER_RESOURCE_BINDINGS, scope)
  ).filter(isOurs);
  const templates = await listIn(fleet.client);

  const clustersOf = (binding: KubeObject) =>
    listAt(binding, 'spec', 'clusters').map((each) => ({
      cluster: textAt(each, 'name') ?? '',
      replicas: fieldAt(each, 'replicas') as number | undefined,
    }));
  const failures: Failure[] = [];
  const readMember = async (member: string) => {
    const limit = {
      milliseconds: MEMBER_TIME_LIMIT,
      signal,
      exceeded: () => new Failure('it does not answer'),
    };
    const objects = await settle(
      withTimeLimit(limit, (limited) => listIn(fleet.member(member), limited)),
    );
    if (objects instanceof Failure)
      failures.push(new Failure(`${member} is left out: ${objects.message}`));
    return [member, objects instanceof Failure ? undefined : objects] as const;
  };
  const names = new Set(bindings.flatMap(clustersOf).map(({ cluster }) => cluster));
  const members = new Map(await Promise.all([...names].map(readMember)));

  const subjects = bindings.flatMap((binding): Subject[] => {
    const key = {
      namespace: binding.metadata.namespace,
      name: textAt(binding, 'spec', 'resource', 'name') ?? '',
    };
    const template = templates.get(describeKey(key));
    const copies = clustersOf(binding).map((each) => ({
      ...each,
      object: members.get(each.cluster)?.get(describeKey(key)),
    }));
    return template
      ? [{ ...key, binding: binding as unknown as JsonObject, template, copies }]
      : [];
  });
  return { subjects, failures };
}
