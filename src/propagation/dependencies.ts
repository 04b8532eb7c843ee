import { groupBy } from '../base/collections.ts';
import { listAt, parseJson, textAt } from '../base/json.ts';
import { isForbidden } from '../kube/api/errors.ts';
import { describeKey, groupOf } from '../kube/objects.ts';
import { keyOf, type Binding, type Workload } from '../karmada/api/binding.ts';
import { listBindings, type Fleet } from '../karmada/fleet/fleet.ts';
import { pinsOn } from '../karmada/api/pins.ts';

export const DECLARED = 'resourcebinding.karmada.io/dependencies';

const DATA_KINDS = new Set([
  '/Namespace',
  '/PersistentVolume',
  '/PersistentVolumeClaim',
  'apiextensions.k8s.io/CustomResourceDefinition',
]);

/** Whether taking it off a member deletes what it holds there. */
export function holdsData({ apiVersion, kind }: Pick<Workload, 'apiVersion' | 'kind'>): boolean {
  return DATA_KINDS.has(`${groupOf(apiVersion)}/${kind}`);
}

/** The keys of the bindings that need this one, or on whose behalf we hold it on a cluster. */
export function ownersOf(dependency: Binding): string[] {
  const { namespace } = dependency.metadata;
  const holders = pinsOn(dependency).map(({ owner }) => describeKey({ namespace, name: owner }));
  const owners = new Set([...(dependency.spec.requiredBy ?? []).map(describeKey), ...holders]);
  owners.delete(keyOf(dependency));
  return [...owners];
}

/** Finds the bindings of the ConfigMaps, volume claims and so on that follow a workload. */
export class Dependencies {
  private readonly byOwner: Map<string, { dependency: Binding }[]>;

  constructor(bindings: readonly Binding[]) {
    const links = bindings.flatMap((dependency) =>
      ownersOf(dependency).map((owner) => ({ owner, dependency })),
    );
    this.byOwner = groupBy(links, ({ owner }) => owner);
  }

  of(owner: Binding): Binding[] {
    return (this.byOwner.get(keyOf(owner)) ?? []).map(({ dependency }) => dependency);
  }
}

/** What Karmada has noted on a binding that it depends on. It needs no list to be read. */
export function declaredDependencies({ metadata }: Binding): Workload[] {
  const declared = parseJson(metadata.annotations?.[DECLARED] ?? 'null');
  return listAt(declared).map((each) => ({
    apiVersion: textAt(each, 'apiVersion') ?? '',
    kind: textAt(each, 'kind') ?? '',
    namespace: textAt(each, 'namespace'),
    name: textAt(each, 'name') ?? '(by label)',
  }));
}

/** `listed` saves a list, where the bindings have been listed already. */
export async function readDependencies(
  fleet: Fleet,
  listed: Binding[] | undefined,
  namespace = fleet.namespace,
): Promise<Dependencies> {
  try {
    return new Dependencies(listed ?? (await listBindings(fleet, namespace)).objects);
  } catch (error) {
    if (isForbidden(error)) return new Dependencies([]);
    throw error;
  }
}
