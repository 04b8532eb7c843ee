// The candidates that come from the kubeconfig, the server or a snapshot.
import { AUTOSCALERS, CLUSTERS, CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import { listBindings, type Fleet } from '../../karmada/fleet/fleet.ts';
import type { Resource } from '../../kube/objects.ts';
import type { Completion } from '../flags.ts';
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

/** A snapshot holds no Namespaces, so they are taken from its bindings. */
async function namespaces(open: OpenFleet): Promise<string[]> {
  const listed = await namesOf(NAMESPACES, open);
  if (listed.length > 0) return listed;
  return (await listBindings(await open())).objects.flatMap(
    ({ metadata }) => metadata.namespace ?? [],
  );
}

async function contexts({ globals, host }: Session): Promise<string[]> {
  const { loadKubeconfig } = await import('../../kube/api/kubeconfig.ts');
  return [...(await loadKubeconfig(globals.kubeconfig, host)).contexts.keys()];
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

export interface CompletionRequest {
  /** The command's arguments so far. */
  args: string[];
  /** The word under the cursor. */
  partial: string;
  session: Session;
  open: OpenFleet;
}

/** Undefined where a file name is wanted. */
export async function namesFor(
  completion: Completion,
  { args, partial, session, open }: CompletionRequest,
): Promise<readonly string[] | undefined> {
  if (typeof completion !== 'string') return completion;
  switch (completion) {
    case 'files':
      return undefined;
    case 'contexts':
      return contexts(session);
    case 'namespaces':
      return namespaces(open);
    case 'clusters':
      return namesOf(CLUSTERS, open);
    case 'workloads':
      return workloadWords(args, partial, open);
    case 'autoscalers':
      return namesOf(AUTOSCALERS, open);
    case 'customizations':
      return namesOf(CUSTOMIZATIONS, open);
  }
}
