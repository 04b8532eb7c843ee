// Karmada takes a workload's dependencies off a cluster as soon as the workload is evicted from it.
// A pin keeps one there: a `requiredBy` entry in which the dependency's binding names itself.
import type { Failure } from '../../base/errors.ts';
import { describeKey } from '../../kube/objects.ts';
import { mapOf, timestamp } from '../../kube/schema.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { withAnnotations } from './binding-edits.ts';
import type { Binding } from './binding-schema.ts';
import { keyOf, type Target } from './binding.ts';
import { ClusterAnnotation } from './cluster-annotation.ts';

export interface Pin {
  cluster: string;
  /** The name of the binding on whose behalf it is held. Several may share one dependency. */
  owner: string;
  since: number;
}

/** For each owner, when it asked. */
const HOLDERS = new ClusterAnnotation('pin', mapOf(timestamp));

export function pinsOn(dependency: Binding): Pin[] {
  const pins: Pin[] = [];
  for (const cluster of HOLDERS.clusters(dependency)) {
    for (const [owner, since] of Object.entries(HOLDERS.read(dependency, cluster) ?? {})) {
      pins.push({ cluster, owner, since: Date.parse(since) });
    }
  }
  return pins;
}

export function malformedPin(dependency: Binding): Failure | undefined {
  return HOLDERS.failureOn(dependency);
}

/** A pin whose holders cannot be read is left as it is, and so stays. */
export function hasUnreadablePin(dependency: Binding, cluster: string): boolean {
  const isPinned = isRequiredOn(dependency, dependency.metadata.name, cluster);
  return isPinned && HOLDERS.isMalformed(dependency, cluster);
}

export function pinOf(dependency: Binding, owner: string, cluster: string): Pin | undefined {
  return pinsOn(dependency).find((pin) => pin.owner === owner && pin.cluster === cluster);
}

/** Where the owner's own entry puts the dependency. */
export function targetsRequiredBy({ spec }: Binding, owner: string) {
  return spec.requiredBy?.find(({ name }) => name === owner)?.clusters ?? [];
}

export function isRequiredOn(dependency: Binding, owner: string, cluster: string): boolean {
  return targetsRequiredBy(dependency, owner).some(({ name }) => name === cluster);
}

function withHolders(
  dependency: Binding,
  target: Target,
  holders: Record<string, string>,
): Binding {
  const isHeld = Object.keys(holders).length > 0;
  const { namespace, name } = dependency.metadata;
  const entries = dependency.spec.requiredBy ?? [];
  const own = entries.find((entry) => entry.name === name);
  const here = own?.clusters?.find((each) => each.name === target.name);
  const elsewhere = (own?.clusters ?? []).filter((each) => each !== here);
  const clusters = isHeld ? [...elsewhere, { ...here, ...target }] : elsewhere;
  const requiredBy = entries.filter((entry) => entry !== own);
  if (clusters.length > 0) requiredBy.push({ namespace, name, clusters });
  const annotated = withAnnotations(
    dependency,
    HOLDERS.write(target.name, isHeld ? holders : undefined),
  );
  return { ...annotated, spec: { ...dependency.spec, requiredBy } };
}

/** A workload's pin of itself needs the target's replicas, which Karmada would otherwise set to 0. */
export function withPin(dependency: Binding, owner: string, target: Target, now: number): Binding {
  const holders = { ...HOLDERS.read(dependency, target.name), [owner]: formatTimestamp(now) };
  return withHolders(dependency, target, holders);
}

export function withoutPin(dependency: Binding, owner: string, cluster: string): Binding {
  const { [owner]: _removed, ...holders } = HOLDERS.read(dependency, cluster) ?? {};
  return withHolders(dependency, { name: cluster }, holders);
}

/** The names of the workloads for whose sake Karmada, or a pin, keeps the binding on a cluster. */
export function usersOn(dependency: Binding, cluster: string): string[] {
  const requiring = (dependency.spec.requiredBy ?? [])
    .map(({ name }) => name)
    .filter((name) => isRequiredOn(dependency, name, cluster));
  const pinning = pinsOn(dependency).flatMap((pin) => (pin.cluster === cluster ? pin.owner : []));
  return [...new Set([...requiring, ...pinning])].filter(
    (name) => name !== dependency.metadata.name,
  );
}

/** Whether it follows the owner now. A pin alone may be left from when it did. */
export function follows({ spec }: Binding, owner: string): boolean {
  return spec.requiredBy?.some(({ name }) => name === owner) ?? false;
}

/** The keys of the bindings that need this one, or on whose behalf we hold it on a cluster. */
export function ownersOf(dependency: Binding): string[] {
  const { namespace } = dependency.metadata;
  const { requiredBy = [] } = dependency.spec;
  const holders = pinsOn(dependency).map(({ owner }) => describeKey({ namespace, name: owner }));
  if (requiredBy.length + holders.length === 0) return [];
  const owners = new Set([...requiredBy.map(describeKey), ...holders]);
  owners.delete(keyOf(dependency));
  return [...owners];
}
