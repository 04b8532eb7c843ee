// Which dependencies stay on a cluster that their workload leaves, and until when.
import { describeWorkloadOf, isPlacedOn, type Binding } from '../karmada/api/binding.ts';
import {
  follows,
  hasUnreadablePin,
  isRequiredOn,
  pinOf,
  pinsOn,
  withoutPin,
  withPin,
  type Pin,
} from '../karmada/api/pins.ts';
import { isUnjoined } from '../scheduler/cluster-state.ts';
import type { Observation } from './observation.ts';
import { resetStuckSettings } from './pinned-settings.ts';
import { DONE, writeFrom, type Step, type Write } from './step.ts';
import { bindsData } from './volumes.ts';

/** A pin comes before the move that needs it. One that is this old without a move was abandoned. */
const ABANDONED_AFTER = 5 * 60_000;
const RENEW_AFTER = 60_000;

/** The next pin that must be in place before the workload leaves a cluster. */
export function pinBeforeLeaving(
  { binding, dependencies, clusterState, now }: Observation,
  cluster: string,
  isWanted: (each: Binding) => boolean = () => true,
): Write | undefined {
  if (isUnjoined(clusterState, cluster)) return undefined;
  const owner = binding.metadata.name;
  const unpinned = dependencies.find((dependency) => {
    if (hasUnreadablePin(dependency, cluster)) return false;
    const pinnedFor = now - (pinOf(dependency, owner, cluster)?.since ?? -Infinity);
    // One that Karmada has not sent to the cluster yet may be there at any moment.
    const isThere = isPlacedOn(binding, cluster)
      ? follows(dependency, owner)
      : isRequiredOn(dependency, owner, cluster);
    return isThere && isWanted(dependency) && pinnedFor > RENEW_AFTER;
  });
  if (!unpinned) return undefined;
  const summary = `keeping ${describeWorkloadOf(unpinned)} on ${cluster}`;
  return writeFrom(unpinned, withPin(unpinned, owner, { name: cluster }, now), summary);
}

/** The same, for several clusters. */
export function pinAll(
  observation: Observation,
  clusters: readonly string[],
  isWanted?: (each: Binding) => boolean,
): Write | undefined {
  return clusters.map((cluster) => pinBeforeLeaving(observation, cluster, isWanted)).find(Boolean);
}

function unpin(dependency: Binding, owner: string, cluster: string): Write {
  const summary = `no longer keeping ${describeWorkloadOf(dependency)} on ${cluster}`;
  const write = writeFrom(dependency, withoutPin(dependency, owner, cluster), summary);
  return { ...write, unpinsOn: cluster };
}

export interface UnpinOptions {
  deletesData?: boolean;
  /** The caller has just ended the move that set the pins, so none can belong to a new one. */
  hasJustEnded?: boolean;
}

/** For a cluster whose old copy, if there was one, is gone. Data stays until it is asked to go. */
export function releasePins(
  observation: Observation,
  cluster: string,
  options: UnpinOptions,
): Step {
  const { binding, dependencies, clusterState, now } = observation;
  const owner = binding.metadata.name;
  const pinned = dependencies.filter((each) => pinOf(each, owner, cluster));
  const isUsedThere = (dependency: Binding) =>
    isPlacedOn(binding, cluster) && follows(dependency, owner);
  const isNeedless = (dependency: Binding) => {
    if (isUnjoined(clusterState, cluster)) return true;
    if (!isUsedThere(dependency)) return !bindsData(dependency) || options.deletesData === true;
    const age = now - (pinOf(dependency, owner, cluster)?.since ?? now);
    const isOver = options.hasJustEnded === true || age > ABANDONED_AFTER;
    return isOver && isRequiredOn(dependency, owner, cluster);
  };
  // First, since the pin is the only sign that a setting is stuck. A quarantine remembers
  // --delete-data for as long as it lasts, so that counts only for what is still kept here.
  const reset =
    resetStuckSettings({ ...observation, dependencies: pinned }, options.deletesData) ??
    resetStuckSettings(observation);
  if (reset) return reset;
  const needless = pinned.find(isNeedless);
  if (needless) return unpin(needless, owner, cluster);
  if (!pinned.some(isUsedThere)) return DONE;
  const reason = `its dependencies to follow it back to ${cluster}`;
  return { kind: 'wait', reason, until: now + ABANDONED_AFTER };
}

/** The pins on this binding of workloads that have been deleted. */
export function orphanedPins({ binding, deletedOwners = [] }: Observation): Pin[] {
  return pinsOn(binding).filter(({ owner }) => deletedOwners.includes(owner));
}

/** Data stays until it is asked to go, or its cluster is unjoined. */
export function releaseOrphanedPin(
  observation: Observation,
  pins: readonly Pin[],
  deletesData: boolean,
): Write | undefined {
  const { binding, clusterState } = observation;
  const pin = pins.find(
    ({ cluster }) => deletesData || !bindsData(binding) || isUnjoined(clusterState, cluster),
  );
  return pin && unpin(binding, pin.owner, pin.cluster);
}

export function pinnedClusters({ binding, dependencies }: Observation): string[] {
  const pins = dependencies.flatMap(pinsOn).filter((pin) => pin.owner === binding.metadata.name);
  return [...new Set(pins.map(({ cluster }) => cluster))];
}

/** The volume claims that only we keep on a cluster. */
export function keptData({
  binding,
  dependencies,
  clusterState,
}: Observation): { cluster: string; claim: Binding }[] {
  const owner = binding.metadata.name;
  return dependencies.filter(bindsData).flatMap((claim) =>
    pinsOn(claim)
      .filter((pin) => pin.owner === owner && !isRequiredOn(claim, owner, pin.cluster))
      .filter(({ cluster }) => !isUnjoined(clusterState, cluster))
      .map(({ cluster }) => ({ cluster, claim })),
  );
}
