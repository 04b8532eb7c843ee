// Karmada's dependency stage: the objects that follow a workload to its clusters.
import { addTo } from '../base/collections.ts';
import type { Warn } from '../base/errors.ts';
import { listAt, mapAt, parseJson, textAt } from '../base/json.ts';
import { bindingSchema } from '../karmada/api/binding-schema.ts';
import {
  DEPENDENCIES_ANNOTATION,
  keyOf,
  type Binding,
  type Workload,
} from '../karmada/api/binding.ts';
import { ownersOf } from '../karmada/api/pins.ts';
import { RESOURCE_BINDINGS } from '../karmada/api/resources.ts';
import { listAs, type Fleet } from '../karmada/fleet/fleet.ts';
import { isForbidden } from '../kube/api/errors.ts';
import type { DependencyReference } from './attach.ts';

/** Finds the bindings of the ConfigMaps, volume claims and so on that follow a workload. */
export interface BindingIndex {
  /** False if some bindings could not be read, so that one that is not found may still exist. */
  readonly isComplete: boolean;
  get(key: string): Binding | undefined;
  dependenciesOf(key: string): Binding[];
}

/** An index of the bindings that one list gave. */
export class Dependencies implements BindingIndex {
  readonly isComplete: boolean;
  private readonly bindings: readonly Binding[];
  private readonly byOwner = new Map<string, Binding[]>();
  private byKey: Map<string, Binding> | undefined;

  constructor(bindings: readonly Binding[], isComplete = true) {
    this.isComplete = isComplete;
    this.bindings = bindings;
    for (const dependency of bindings) {
      for (const owner of ownersOf(dependency)) addTo(this.byOwner, owner, dependency);
    }
  }

  get(key: string): Binding | undefined {
    this.byKey ??= new Map(this.bindings.map((binding) => [keyOf(binding), binding]));
    return this.byKey.get(key);
  }

  dependenciesOf(key: string): Binding[] {
    return this.byOwner.get(key)?.slice() ?? [];
  }
}

/** What Karmada has noted on a binding that it depends on. It needs no list to be read. */
export function declaredReferences({ metadata }: Binding): DependencyReference[] {
  const declared = metadata.annotations?.[DEPENDENCIES_ANNOTATION];
  if (declared === undefined) return [];
  return listAt(parseJson(declared)).map((each) => ({
    apiVersion: textAt(each, 'apiVersion') ?? '',
    kind: textAt(each, 'kind') ?? '',
    namespace: textAt(each, 'namespace'),
    name: textAt(each, 'name'),
    labelSelector: mapAt(each, 'labelSelector'),
  }));
}

export function declaredDependencies(binding: Binding): Workload[] {
  return declaredReferences(binding).map(({ apiVersion, kind, namespace, name = '(by label)' }) => {
    return { apiVersion, kind, namespace, name };
  });
}

/** In these namespaces, or in all. What cannot be read is left out, with a warning. */
export async function listDependencies(
  fleet: Fleet,
  namespaces: readonly (string | undefined)[],
  warn: Warn,
): Promise<Dependencies> {
  try {
    const lists = await Promise.all(
      namespaces.map((each) => listAs(bindingSchema, fleet, RESOURCE_BINDINGS, each)),
    );
    const failures = lists.flatMap((list) => list.failures);
    for (const { message } of failures) warn(`a possible dependency is left out: ${message}`);
    return new Dependencies(
      lists.flatMap((list) => list.objects),
      failures.length === 0,
    );
  } catch (error) {
    if (!isForbidden(error)) throw error;
    warn('dependencies are left out; that needs permission to list resourcebindings');
    return new Dependencies([], false);
  }
}
