// Karmada's dependency stage: the objects that follow a workload to its clusters.
import { groupBy } from '../base/collections.ts';
import type { Warn } from '../base/errors.ts';
import { listAt, parseJson, textAt } from '../base/json.ts';
import { DECLARED, keyOf, type Binding, type Workload } from '../karmada/api/binding.ts';
import { ownersOf } from '../karmada/api/pins.ts';
import { listBindings, type Fleet } from '../karmada/fleet/fleet.ts';
import { isForbidden } from '../kube/api/errors.ts';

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

/** The dependencies in one namespace. What cannot be read is left out, with a warning. */
export async function listDependencies(
  fleet: Fleet,
  namespace: string,
  warn: Warn,
): Promise<Dependencies> {
  try {
    const { objects, failures } = await listBindings(fleet, namespace);
    for (const { message } of failures) warn(`a possible dependency is left out: ${message}`);
    return new Dependencies(objects);
  } catch (error) {
    if (!isForbidden(error)) throw error;
    warn(
      `dependencies are left out; that needs permission to list resourcebindings in ${namespace}`,
    );
    return new Dependencies([]);
  }
}
