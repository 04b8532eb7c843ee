// Which dependencies stay on a cluster that their workload leaves, and until when.
import { describeWorkloadOf, isPlacedOn, type Binding } from '../../karmada/api/binding.ts';
import {
  hasUnreadablePin,
  isRequiredOn,
  pinChanges,
  pinOf,
  pinsOn,
} from '../../karmada/api/pins.ts';
import { holdsData } from '../../moves/data.ts';
import type { Write } from '../../moves/step.ts';
import { evictionFrom } from './eviction.ts';
import type { Observation } from './observation.ts';

/** A pin comes before its task. One that is this old without a task was abandoned. */
export const ABANDONED_AFTER = 5 * 60_000;
const RENEW_AFTER = 60_000;

export const isData = ({ spec }: Binding) => holdsData(spec.resource);

function pinWrite(dependency: Binding, owner: string, cluster: string, now?: number): Write {
  const name = describeWorkloadOf(dependency);
  const summary =
    now === undefined ? `no longer keeping ${name} on ${cluster}` : `keeping ${name} on ${cluster}`;
  return {
    kind: 'write',
    target: dependency,
    changes: pinChanges(dependency, owner, cluster, now),
    summary,
  };
}

/** The next pin that must be in place before the workload leaves a cluster. */
export function pinBeforeLeaving(
  observation: Observation,
  cluster: string,
  isWanted: (each: Binding) => boolean = () => true,
) {
  const { binding, dependencies, now } = observation;
  const owner = binding.metadata.name;
  const unpinned = dependencies.find((dependency) => {
    if (hasUnreadablePin(dependency, cluster)) return false;
    const pinnedFor = now - (pinOf(dependency, owner, cluster)?.since ?? -Infinity);
    // One that Karmada has not sent to the cluster yet may be there at any moment.
    const isRequired = dependency.spec.requiredBy?.some(({ name }) => name === owner);
    const isThere = isPlacedOn(binding, cluster)
      ? isRequired
      : isRequiredOn(dependency, owner, cluster);
    return isThere && isWanted(dependency) && pinnedFor > RENEW_AFTER;
  });
  return unpinned && pinWrite(unpinned, owner, cluster, now);
}

export interface Unpinning {
  /** Absent once the workload has been deleted. */
  binding: Binding | undefined;
  owner: string;
  cluster: string;
  deletesData?: boolean;
  /** A pin set after this may belong to an eviction that is about to be written. */
  setBefore: number;
}

function isNeedless(dependency: Binding, unpinning: Unpinning): boolean {
  const { binding, owner, cluster, deletesData, setBefore } = unpinning;
  const pin = pinOf(dependency, owner, cluster);
  const eviction = binding && evictionFrom(binding, cluster);
  if (!pin || (eviction && !eviction.progress.purged)) return false;
  if (binding && isPlacedOn(binding, cluster)) {
    return pin.since < setBefore && isRequiredOn(dependency, owner, cluster);
  }
  return !isData(dependency) || deletesData === true || eviction?.progress.deleteData === true;
}

/** The next pin that has done its job. Data stays until someone asks for it to be deleted. */
export function unpinNeedless(dependencies: Binding[], unpinning: Unpinning): Write | undefined {
  const needless = dependencies.find((dependency) => isNeedless(dependency, unpinning));
  return needless && pinWrite(needless, unpinning.owner, unpinning.cluster);
}

export function pinnedClusters(dependencies: Binding[], owner: string): string[] {
  const pins = dependencies.flatMap(pinsOn).filter((pin) => pin.owner === owner);
  return [...new Set(pins.map(({ cluster }) => cluster))];
}

/** The volume claims that only we keep on a cluster. */
export function keptData(
  dependencies: Binding[],
  owner: string,
): { cluster: string; name: string }[] {
  return dependencies.filter(isData).flatMap((dependency) =>
    pinsOn(dependency)
      .filter((pin) => pin.owner === owner && !isRequiredOn(dependency, owner, pin.cluster))
      .map(({ cluster }) => ({ cluster, name: describeWorkloadOf(dependency) })),
  );
}
