// The candidates that come from the kubeconfig, the server or a snapshot.
import { AUTOSCALERS, CLUSTERS, CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import { listBindings, type Fleet } from '../../karmada/fleet/fleet.ts';
import type { Resource } from '../../kube/objects.ts';
import type { Command } from '../command.ts';
import type { Session } from '../session.ts';

const NAMESPACES: Resource = {
  group: '',
  version: 'v1',
  kind: 'Namespace',
  plural: 'namespaces',
  namespaced: false,
};

type OpenFleet = () => Promise<Fleet>;

async function namesOf(resource: Resource, open: OpenFleet): Promise<string[]> {
  const fleet = await open();
  const objects = await fleet.list(resource, resource.namespaced ? fleet.namespace : undefined);
  return objects.map(({ metadata }) => metadata.name);
}

/** A snapshot holds no Namespaces, so its bindings tell. */
async function namespaces(open: OpenFleet): Promise<string[]> {
  const listed = await namesOf(NAMESPACES, open);
  if (listed.length > 0) return listed;
  return (await listBindings(await open())).objects.flatMap(
    ({ metadata }) => metadata.namespace ?? [],
  );
}

export async function namesFor(
  flagKey: string,
  session: Session,
  open: OpenFleet,
): Promise<string[]> {
  if (flagKey === 'namespace') return namespaces(open);
  if (flagKey === 'cluster') return namesOf(CLUSTERS, open);
  if (flagKey !== 'context') return [];
  const { loadKubeconfig } = await import('../../kube/api/kubeconfig.ts');
  return [...(await loadKubeconfig(session.globals.kubeconfig, session.host)).contexts.keys()];
}

/** A type, then its names; or TYPE/NAME. Only what is propagated is offered. */
async function workloadWords(
  [first]: string[],
  partial: string,
  open: OpenFleet,
): Promise<string[]> {
  const fleet = await open();
  const workloads = (await listBindings(fleet, fleet.namespace)).objects.map(
    ({ spec }) => spec.resource,
  );
  const slashed = /^(.+)\//.exec(partial)?.[1];
  const type = slashed ?? first;
  if (type === undefined) return workloads.map(({ kind }) => kind.toLowerCase());
  if (type.includes('/')) return workloads.map(({ kind, name }) => `${kind.toLowerCase()}/${name}`);
  const { kind } = await fleet.resolveType(type);
  return workloads
    .filter((each) => each.kind === kind)
    .map(({ name }) => (slashed ? `${slashed}/${name}` : name));
}

/** Read off the command's usage. Undefined where a file name is wanted. */
export async function argumentNames(
  { name, usage: [usage = ''] }: Command,
  given: string[],
  partial: string,
  open: OpenFleet,
) {
  if (usage.includes('TYPE NAME')) return workloadWords(given, partial, open);
  if (name === 'interpret') return namesOf(CUSTOMIZATIONS, open);
  if (/^\[?NAME/.test(usage)) return namesOf(AUTOSCALERS, open);
  return /FILE|PATH/.test(usage) ? undefined : (/^\w+(\|\w+)+/.exec(usage)?.[0].split('|') ?? []);
}
