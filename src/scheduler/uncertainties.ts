// What keeps a prediction from being exact.
import type { Binding } from '../karmada/api/binding.ts';
import { leftOutClusters, type ClusterState } from './cluster-state.ts';
import { olderReleaseUncertainties } from './older-releases.ts';
import type { Attempt, Pass } from './pass.ts';

// Beyond this share, the scheduler's 32-bit arithmetic wraps round.
const LARGEST_SAFE_SHARE = 2 ** 30;

function bindingUncertainties({ spec }: Binding): (string | false)[] {
  const { schedulerName, placement, components = [] } = spec;
  return [
    Boolean(schedulerName) &&
      schedulerName !== 'default-scheduler' &&
      `it is scheduled by "${schedulerName}", and this is the default scheduler's answer`,
    placement?.workloadAffinity !== undefined &&
      'its workload affinity counts if the WorkloadAffinity gate is on, and is not modelled',
    components.length > 1 &&
      'its components are placed differently if the MultiplePodTemplatesScheduling gate is on',
  ];
}

function attemptUncertainties({ selection, divisions }: Attempt): (string | false)[] {
  return [
    selection?.isPartial === true && 'there are too many combinations of regions to try them all',
    ...divisions.flatMap(({ weightSource, unstableTie, shares }) => [
      unstableTie !== undefined &&
        `${unstableTie.join(', ')} tie, and among more than 12 clusters Karmada breaks a tie unpredictably`,
      weightSource !== 'duplicated' &&
        shares.length > 1 &&
        shares.some(({ won }) => won > LARGEST_SAFE_SHARE) &&
        "a share this large overflows Karmada's arithmetic",
    ]),
  ];
}

/** Why the real scheduler might answer otherwise. */
export function uncertaintiesOf(
  binding: Binding,
  passes: Pass[],
  clusterState: ClusterState,
): string[] {
  const attempts = passes.flatMap((pass) => pass.attempts);
  const uncertainties = [
    ...leftOutClusters(clusterState),
    ...bindingUncertainties(binding),
    ...attempts.flatMap(attemptUncertainties),
    ...olderReleaseUncertainties(attempts, clusterState.karmadaVersion),
  ];
  return [...new Set(uncertainties.filter((uncertainty) => uncertainty !== false))];
}
