// A hold keeps a cluster's replicas running after the scheduler has taken them away.
// It has two parts, since a cluster's fate may be in doubt. The binding's pin of itself keeps the Work
// on a cluster that loses everything, and suspended dispatching keeps a smaller share from being applied.
import { listed } from '../base/text.ts';
import type { Binding, Target } from '../karmada/api/binding.ts';
import { pinOf, targetsRequiredBy, withoutPin, withPin } from '../karmada/api/pins.ts';
import { OUR_NAME } from '../karmada/api/resources.ts';
import { writeFrom, type Write } from './step.ts';

/** In `dispatchingOnClusters`, the user's names come before this one, and ours after it. */
const MARKER = `${OUR_NAME}-hold`;

function suspendedNames({ spec }: Binding): { users: string[]; ours?: string[] } {
  const names = spec.suspension?.dispatchingOnClusters?.clusterNames ?? [];
  const at = names.indexOf(MARKER);
  return at === -1 ? { users: names } : { users: names.slice(0, at), ours: names.slice(at + 1) };
}

function withSuspended(binding: Binding, ours: string[] | undefined): Binding {
  const { suspension } = binding.spec;
  const clusterNames = [...suspendedNames(binding).users, ...(ours ? [MARKER, ...ours] : [])];
  const dispatchingOnClusters = clusterNames.length > 0 ? { clusterNames } : undefined;
  const { dispatchingOnClusters: _replaced, ...rest } = suspension ?? {};
  const next = dispatchingOnClusters ? { ...rest, dispatchingOnClusters } : rest;
  const isEmpty = Object.keys(next).length === 0;
  return { ...binding, spec: { ...binding.spec, suspension: isEmpty ? undefined : next } };
}

/** By the user's own setting. */
export function isDispatchingSuspended(binding: Binding, cluster: string): boolean {
  if (!binding.spec.suspension) return false;
  return (
    binding.spec.suspension.dispatching === true || suspendedNames(binding).users.includes(cluster)
  );
}

/** The clusters that are held, each with the replicas that it had. */
export function holdsOn(binding: Binding): NonNullable<Binding['spec']['clusters']> {
  const { name: own } = binding.metadata;
  return targetsRequiredBy(binding, own).filter(({ name }) => pinOf(binding, own, name));
}

export const isHeldOn = (binding: Binding, cluster: string) =>
  holdsOn(binding).some(({ name }) => name === cluster);

export function withHolds(binding: Binding, targets: readonly Target[], now: number): Binding {
  const held = holdsOn(binding).map(({ name }) => name);
  const added = targets.filter(({ name }) => !held.includes(name));
  if (added.length === 0) return binding;
  const pinned = added.reduce(
    (each, target) => withPin(each, binding.metadata.name, target, now),
    binding,
  );
  if (binding.spec.suspension?.dispatching) return pinned;
  return withSuspended(
    pinned,
    holdsOn(pinned).map(({ name }) => name),
  );
}

/** Lifts the holds on these clusters, or all of them. */
export function withoutHolds(binding: Binding, clusters?: readonly string[]): Binding {
  const lifted = holdsOn(binding).filter(({ name }) => clusters?.includes(name) ?? true);
  const unpinned = lifted.reduce(
    (each, { name }) => withoutPin(each, binding.metadata.name, name),
    binding,
  );
  const remaining = holdsOn(unpinned).map(({ name }) => name);
  // Without the marker, Karmada has copied the policy's setting over ours.
  if (!suspendedNames(binding).ours) return unpinned;
  return withSuspended(unpinned, remaining.length > 0 ? remaining : undefined);
}

const shareOn = ({ spec }: Binding, cluster: string) =>
  spec.clusters?.find(({ name }) => name === cluster);

/** Once the scheduler has answered, a cluster that loses nothing needs no hold, and could not grow under one. */
export function liftNeedlessHolds(binding: Binding): Write | undefined {
  const needless = holdsOn(binding)
    .filter(({ name, replicas = 0 }) => {
      const share = shareOn(binding, name);
      return share !== undefined && (share.replicas ?? 0) >= replicas;
    })
    .map(({ name }) => name);
  if (needless.length === 0) return undefined;
  return writeFrom(
    binding,
    withoutHolds(binding, needless),
    `no longer holding ${listed(needless)}`,
  );
}

/** Karmada copies the policy's suspension over ours whenever the template changes, or it restarts. */
export function describeClearedHolds(binding: Binding): string | undefined {
  if (suspendedNames(binding).ours || binding.spec.suspension?.dispatching) return undefined;
  const shrunk = holdsOn(binding)
    .filter(({ name, replicas = 0 }) => (shareOn(binding, name)?.replicas ?? replicas) < replicas)
    .map(({ name }) => name);
  if (shrunk.length === 0) return undefined;
  return `Karmada has cleared the hold on ${listed(shrunk)} early, as it does when the template or the policy changes, so replicas there have stopped already`;
}
