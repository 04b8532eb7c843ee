// Going back writes the old affinity group first. If it was cut short there, that write has to be undone.
import { admits } from '../../karmada/api/affinity.ts';
import { observedGroup, placedClusters } from '../../karmada/api/binding.ts';
import type { AffinityGroup } from '../../karmada/api/placement.ts';
import { releasesOf } from '../../karmada/api/version.ts';
import type { Observation } from '../observation.ts';
import { writeGroup, type Write } from '../step.ts';
import type { Surge } from './record.ts';

/** Left on a group that lacks its clusters, the workload would move at its next scaling. */
export function correctGroup(
  { binding, clusterState }: Observation,
  surge: Surge,
): Write | undefined {
  const groups = binding.spec.placement?.clusterAffinities ?? [];
  const observed = groups.find(({ affinityName }) => affinityName === observedGroup(binding));
  if (!clusterState || !observed || observed.affinityName !== surge.group) return undefined;
  const [release] = releasesOf(clusterState.karmadaVersion);
  const clusters = placedClusters(binding).flatMap(
    (name) => clusterState.members.get(name)?.cluster ?? [],
  );
  const hasThemAll = (group: AffinityGroup) => {
    const affinities = [group, ...(group.overflowAffinities ?? [])];
    return clusters.every((cluster) => affinities.some((each) => admits(each, cluster, release)));
  };
  if (hasThemAll(observed)) return undefined;
  return writeGroup(binding, groups.find(hasThemAll)?.affinityName);
}
