// Reads the live workloads of one kind: their bindings, templates and members' copies.
import type { Clock } from '../../base/clock.ts';
import { catchFailure, Failure } from '../../base/errors.ts';
import { fieldAt, listAt, textAt, type JsonObject } from '../../base/json.ts';
import { bindingResource } from '../../karmada/api/binding.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { Client } from '../../kube/api/client.ts';
import { describeKey, type RawObject } from '../../kube/objects.ts';
import type { CustomizationTarget } from '../customization.ts';

export interface Subject {
  namespace: string | undefined;
  name: string;
  binding: JsonObject;
  template: JsonObject;
  copies: { cluster: string; replicas: number | undefined; object: JsonObject | undefined }[];
}

const MEMBER_TIME_LIMIT = 30_000;

type Objects = Map<string, JsonObject>;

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
  names: Iterable<string>,
  list: (member: string, signal: AbortSignal) => Promise<Objects>,
  clock: Clock,
  signal: AbortSignal,
) {
  const exceeded = () => new Failure('it does not answer');
  const limit = { milliseconds: MEMBER_TIME_LIMIT, signal, exceeded };
  const members = new Map<string, Objects>();
  const failures: Failure[] = [];
  const read = async (member: string) => {
    const objects = await catchFailure(
      clock.withTimeLimit(limit, (limited) => list(member, limited)),
    );
    if (!(objects instanceof Failure)) members.set(member, objects);
    else failures.push(new Failure(`${member} is left out: ${objects.message}`));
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
  const scope = resource.namespaced ? namespace : undefined;
  const listIn = async (client: Client, limited: AbortSignal): Promise<Objects> => {
    const objects = await client.list(resource, { namespace: scope, signal: limited });
    return new Map(objects.map((each) => [describeKey(each.metadata), each]));
  };

  const all = await fleet.client.list(bindingResource(resource.namespaced), { namespace: scope });
  const bindings = all.filter((binding) => binds(binding, target));
  const templates = await listIn(fleet.client, signal);
  const { members, failures } = await readMembers(
    new Set(bindings.flatMap(placementOf).map(({ cluster }) => cluster)),
    (member, limited) => listIn(fleet.member(member), limited),
    fleet.clock,
    signal,
  );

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
