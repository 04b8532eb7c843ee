// What a move does to a workload's data: what a member would delete, and what would be left behind.
import { isPlacedOn, keyOf, type Binding, type Target } from '../karmada/api/binding.ts';
import { isRequiredOn, usersOn } from '../karmada/api/pins.ts';
import {
  changesBetween,
  growthOf,
  sortedTargets,
  type ShareChange,
} from '../karmada/api/targets.ts';
import { describeKey } from '../kube/objects.ts';
import { isUnjoined } from '../scheduler/cluster-state.ts';
import { holdsOn, isHeldOn } from './holds.ts';
import type { Observation } from './observation.ts';
import { assumptionAbout, nextVolumesOf, volumesOf, type Volume } from './volumes.ts';

export interface DataEffect {
  volume: Volume;
  cluster: string;
  /** `kept` is by our pin, `shared` for something else's sake, and `left` in the member's own care. */
  fate: 'deleted' | 'kept' | 'shared' | 'left';
  /** Set if it concerns only the replicas that stop. */
  isPartial?: boolean;
}

export interface DataOptions {
  /** Whether claims that Karmada propagates are pinned on the clusters that the workload leaves. */
  pinsClaims: boolean;
  /** Whether another workload of the same run may leave a cluster too. */
  isLeaving?: (bindingKey: string, cluster: string) => boolean;
}

/** A user that leaves in the same run does not keep a claim there. */
function staysForOthers(
  claim: Binding,
  owner: Binding,
  cluster: string,
  { isLeaving }: DataOptions,
): boolean {
  const stays = (name: string) =>
    !isRequiredOn(claim, name, cluster) ||
    !isLeaving?.(describeKey({ ...claim.metadata, name }), cluster);
  const others = usersOn(claim, cluster).filter((name) => name !== owner.metadata.name);
  const isPlaced = isPlacedOn(claim, cluster) && !isLeaving?.(keyOf(claim), cluster);
  return isPlaced || others.some(stays);
}

function fateOnLeaving(
  volume: Volume,
  { binding, works }: Observation,
  cluster: string,
  options: DataOptions,
): DataEffect['fate'] {
  // The Work decides, and that of an evicted or held copy does not follow the binding.
  const isPreserved =
    binding.spec.preserveResourcesOnDeletion === true &&
    works.get(cluster)?.spec?.preserveResourcesOnDeletion !== false;
  switch (volume.source) {
    case 'self':
      return 'deleted';
    case 'dependency':
      if (!volume.binding) return 'deleted';
      if (options.pinsClaims) return 'kept';
      return staysForOthers(volume.binding, binding, cluster, options) ? 'shared' : 'deleted';
    case 'independent':
      return 'left';
    case 'template':
      return volume.storage.whenDeleted === 'Delete' && !isPreserved ? 'deleted' : 'left';
    case 'owned':
      return isPreserved ? 'left' : 'deleted';
  }
}

/** For a cluster that the workload leaves altogether. */
export function effectsOfLeaving(
  observation: Observation,
  cluster: string,
  options: DataOptions,
): DataEffect[] {
  if (isUnjoined(observation.clusterState, cluster)) return [];
  return volumesOf(observation, cluster).map((volume) => {
    const fate = fateOnLeaving(volume, observation, cluster, options);
    return { volume, cluster, fate };
  });
}

/** Only the claims of the replicas that stop are affected, under its present retention or its next. */
function effectsOfShrinking(observation: Observation, cluster: string): DataEffect[] {
  const effects = new Map<string, DataEffect>();
  for (const volume of [
    ...volumesOf(observation, cluster),
    ...nextVolumesOf(observation, cluster),
  ]) {
    if (volume.source !== 'template' || effects.get(volume.name)?.fate === 'deleted') continue;
    const fate = volume.storage.whenScaled === 'Delete' ? 'deleted' : 'left';
    effects.set(volume.name, { volume, cluster, fate, isPartial: true });
  }
  return [...effects.values()];
}

export function effectsOf(
  observation: Observation,
  changes: readonly ShareChange[],
  options: DataOptions,
): DataEffect[] {
  return changes.flatMap((change) => {
    if (change.after === undefined) return effectsOfLeaving(observation, change.name, options);
    return growthOf(change) < 0 ? effectsOfShrinking(observation, change.name) : [];
  });
}

export const isLoss = ({ fate }: DataEffect) => fate === 'deleted';

/** What goes with the old copy itself, where no pin can keep it. */
export function lostWithCopy(observation: Observation, cluster: string): DataEffect[] {
  return effectsOfLeaving(observation, cluster, { pinsClaims: true }).filter(
    (effect) => isLoss(effect) && effect.volume.source !== 'dependency',
  );
}

/** The clusters that lose replicas, or their copy. */
export function shrinkingBetween(
  before: readonly Target[],
  after: readonly Target[] = [],
): ShareChange[] {
  return changesBetween(sortedTargets(before), sortedTargets(after)).filter(
    (change) => change.after === undefined || growthOf(change) < 0,
  );
}

/** What no pin can keep. */
export function lossesBeyondPins(
  observation: Observation,
  changes: readonly ShareChange[],
): DataEffect[] {
  return effectsOf(observation, changes, { pinsClaims: true }).filter(
    (effect) => isLoss(effect) && effect.volume.source !== 'dependency',
  );
}

/** The first of those, in going from `before` to the present placement. */
export function lostWithChange(
  observation: Observation,
  before: readonly Target[],
): DataEffect | undefined {
  const changes = shrinkingBetween(before, observation.binding.spec.clusters);
  return lossesBeyondPins(observation, changes)[0];
}

/** What stops once the holds that `next` lacks are lifted. No placement shows it. */
export function unheldBy(binding: Binding, next: Binding): ShareChange[] {
  const lifted = holdsOn(binding).filter(({ name }) => !isHeldOn(next, name));
  return lifted.length > 0 ? shrinkingBetween(lifted, next.spec.clusters) : [];
}

export function describeLoss(
  { volume, cluster, isPartial }: DataEffect,
  verb = 'would be',
): string {
  const assumption = assumptionAbout(volume);
  const part = isPartial ? ', for each replica that stops there' : '';
  return `${volume.name} ${verb} deleted from ${cluster}, with its data${part}${assumption ? ` (assumed, since ${assumption})` : ''}`;
}
