// A dependency's binding, which follows those of the workloads that need it.
import { compareText } from '../base/text.ts';
import type { Binding, Target } from '../karmada/api/binding.ts';
import { matches, requirementsOf, type LabelSelector } from '../kube/labels.ts';
import type { KubeObject } from '../kube/objects.ts';

/** What a workload depends on: one object by name, or all that have some labels. */
export interface DependencyReference {
  apiVersion: string;
  kind: string;
  namespace?: string;
  name?: string;
  labelSelector?: LabelSelector;
}

export function refersTo(reference: DependencyReference, object: KubeObject): boolean {
  const { apiVersion, kind, namespace = '', name, labelSelector = {} } = reference;
  const { metadata } = object;
  if (kind !== object.kind || apiVersion !== object.apiVersion) return false;
  if (namespace !== (metadata.namespace ?? '')) return false;
  return name
    ? name === metadata.name
    : matches(metadata.labels ?? {}, requirementsOf(labelSelector));
}

/** With the parent's clusters in its `requiredBy`, or without the parent there. */
export function withParent(dependency: Binding, parent: Binding, isNeeded: boolean): Binding {
  const { namespace, name } = parent.metadata;
  const entries = dependency.spec.requiredBy ?? [];
  const at = entries.findIndex((each) => each.name === name && each.namespace === namespace);
  const { clusters = [] } = parent.spec;
  const entry = isNeeded ? [{ namespace, name, ...(clusters.length > 0 && { clusters }) }] : [];
  const requiredBy = at === -1 ? [...entries, ...entry] : entries.toSpliced(at, 1, ...entry);
  return { ...dependency, spec: { ...dependency.spec, requiredBy } };
}

/** Without a policy of its own, it overwrites, and is preserved, if any parent is. */
export function withSettingsOfParents(dependency: Binding, parents: readonly Binding[]): Binding {
  if (dependency.spec.placement) return dependency;
  const overwrites = parents.some(({ spec }) => spec.conflictResolution === 'Overwrite');
  const spec = {
    ...dependency.spec,
    conflictResolution: overwrites ? 'Overwrite' : 'Abort',
    preserveResourcesOnDeletion: parents.some((each) => each.spec.preserveResourcesOnDeletion),
  };
  return { ...dependency, spec };
}

/** In older releases the last parent to write wins. `parent` is undefined once one is removed. */
export function withSettingsOfWriter(dependency: Binding, parent: Binding | undefined): Binding {
  const { placement, conflictResolution } = dependency.spec;
  const spec = {
    ...dependency.spec,
    conflictResolution: parent && !placement ? parent.spec.conflictResolution : conflictResolution,
    // This overwrites even what a policy of its own has set.
    preserveResourcesOnDeletion: parent?.spec.preserveResourcesOnDeletion,
  };
  return { ...dependency, spec };
}

/** The clusters that get a Work: its own, then those of whatever needs it, each with its first share. */
export function workTargetsOf({ spec }: Binding): Target[] {
  const { clusters = [], requiredBy = [] } = spec;
  if (requiredBy.length === 0) return clusters;
  const targets = new Map(clusters.map((target) => [target.name, target]));
  for (const target of requiredBy.flatMap((entry) => entry.clusters ?? [])) {
    if (!targets.has(target.name)) targets.set(target.name, target);
  }
  return [...targets.values()];
}

/** The same in name order, where a cluster that it only follows to has no count. */
export function sortedWorkTargets(binding: Binding | undefined): Target[] {
  if (!binding) return [];
  const own = new Set<Target>(binding.spec.clusters);
  return workTargetsOf(binding)
    .map((target) => {
      const { name, replicas } = target;
      return replicas && own.has(target) ? { name, replicas } : { name };
    })
    .sort((a, b) => compareText(a.name, b.name));
}

/** No binding has this name. */
const EVERY_CLUSTER = 'every cluster';

/** A Namespace reaches each member without a binding. Here it gets one, as if each had required it. */
export function onEveryCluster(binding: Binding, clusters: Iterable<string>): Binding {
  const others = (binding.spec.requiredBy ?? []).filter(({ name }) => name !== EVERY_CLUSTER);
  const entry = { name: EVERY_CLUSTER, clusters: Array.from(clusters, (name) => ({ name })) };
  return { ...binding, spec: { ...binding.spec, requiredBy: [...others, entry] } };
}
