// The candidates that come from the kubeconfig or the server.
import { AUTOSCALERS } from '../../autoscaler/source.ts';
import { CLUSTERS, CUSTOMIZATIONS } from '../../karmada/resources.ts';
import { listBindings } from '../../karmada/fleet.ts';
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

async function namesOf(resource: Resource, session: Session): Promise<string[]> {
  const { client, namespace } = await session.server();
  const objects = await client.list(resource, {
    namespace: resource.namespaced ? namespace : undefined,
    metadataOnly: true,
  });
  return objects.map(({ metadata }) => metadata.name);
}

export async function namesFor(flagKey: string, session: Session): Promise<string[]> {
  if (flagKey === 'namespace') return namesOf(NAMESPACES, session);
  if (flagKey === 'cluster') return namesOf(CLUSTERS, session);
  if (flagKey !== 'context') return [];
  const { loadKubeconfig } = await import('../../kube/api/kubeconfig.ts');
  return [...(await loadKubeconfig(session.globals.kubeconfig, session.host)).contexts.keys()];
}

/** A type, then its names; or TYPE/NAME. Only what is propagated is offered. */
async function workloadWords(
  [first]: string[],
  partial: string,
  session: Session,
): Promise<string[]> {
  const fleet = await session.server();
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
  session: () => Session,
) {
  if (usage.includes('TYPE NAME')) return workloadWords(given, partial, session());
  if (name === 'interpret') return namesOf(CUSTOMIZATIONS, session());
  if (/^\[?NAME/.test(usage)) return namesOf(AUTOSCALERS, session());
  return /FILE|PATH/.test(usage) ? undefined : (/^\w+(\|\w+)+/.exec(usage)?.[0].split('|') ?? []);
}
