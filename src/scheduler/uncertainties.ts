// What keeps a prediction from being exact.
import { distinct, groupBy } from '../base/collections.ts';
import { listed } from '../base/text.ts';
import type { Binding } from '../karmada/api/binding.ts';
import { DEFAULT_GATES, type FeatureGate } from '../karmada/api/feature-gates.ts';
import type { Release } from '../karmada/api/releases.ts';
import { describeRelease } from '../karmada/api/version.ts';
import { oldReleaseUncertainty } from '../propagation/possible-releases.ts';
import type { Division } from './assign/division.ts';
import type { Candidate } from './candidates.ts';
import { leftOutClusters, type ClusterState } from './cluster-state.ts';
import type { SchedulerModel } from './model.ts';
import { usesAvailableReplicas, type Attempt, type Pass } from './pass.ts';
import { overflows } from './request.ts';
import { spreads } from './spread/select.ts';

type MaybeUncertainty = string | false | undefined;

// Beyond this share, the scheduler's 32-bit arithmetic wraps round.
const LARGEST_SAFE_SHARE = 2 ** 30;

const UNMODELLED_GATES: FeatureGate[] = [
  'CustomizedClusterResourceModeling',
  'FederatedQuotaEnforcement',
  'ResourceQuotaEstimate',
  'SchedulingOvercommitProtection',
];

function gateUncertainties({ gates }: SchedulerModel): MaybeUncertainty[] {
  return UNMODELLED_GATES.filter((gate) => gates[gate] !== DEFAULT_GATES[gate]).map(
    (gate) => `${gate}=${gates[gate]} can change the scheduler's answer, and is not modelled`,
  );
}

function bindingUncertainties({ spec }: Binding, release: Release): MaybeUncertainty[] {
  const { schedulerName, placement, components = [] } = spec;
  return [
    Boolean(schedulerName) &&
      schedulerName !== 'default-scheduler' &&
      `it is scheduled by "${schedulerName}", and this is the default scheduler's answer`,
    placement?.workloadAffinity !== undefined &&
      'its workload affinity counts if the WorkloadAffinity gate is on, and is not modelled',
    components.length > 1 &&
      !release.needsReplicasToBeWorkload &&
      'its components are placed differently if the MultiplePodTemplatesScheduling gate is on',
  ];
}

/** Shrinking looks at no room, nor does a placement that adds up, or a choice of every cluster. */
function restsOnRoom({ request, candidates, selection, divisions, failure }: Attempt): boolean {
  if (!usesAvailableReplicas(request)) return false;
  if (failure || overflows(request)) return true;
  const takesAll = selection?.by === 'cluster' && selection.chosen.length === candidates.length;
  if (spreads(request)) return !(takesAll && request.strategy === 'duplicated');
  return divisions.some(
    ({ weightSource, replicas }) => weightSource !== 'scaleDown' && replicas > 0,
  );
}

function roomUncertainties({ candidates, request }: Attempt): MaybeUncertainty[] {
  const uncertain = candidates.filter(
    ({ estimate }) => estimate?.uncertainty ?? estimate?.isByChance,
  );
  if (uncertain.length === 0) return [];
  const byChance = uncertain.filter(({ estimate }) => estimate?.isByChance).map(({ name }) => name);
  return [
    ...uncertain.map(({ estimate }) => estimate?.uncertainty),
    byChance.length > 0 &&
      `${describeRelease(request.release)} counts the room in ${listed(byChance)} as none or as the summary's, by chance, since the resource models cover only part of its requests`,
  ];
}

function groupsOf({ member }: Candidate, field: string | undefined): string[] {
  if (field === 'zone') return member.zones;
  return field === 'region' || field === 'provider' ? [member.fields[field] ?? ''] : [];
}

function spreadCrash({ request, candidates }: Attempt): MaybeUncertainty {
  const { release, placement, strategy, replicas, model } = request;
  const fixedIn = release.spreadCrashFixedIn;
  const { patch = 0 } = model.karmadaVersion;
  if (fixedIn === undefined || patch >= fixedIn || strategy !== 'duplicated') return undefined;
  for (const { spreadByField: field } of placement.spreadConstraints ?? []) {
    const members = candidates.flatMap((candidate) =>
      groupsOf(candidate, field).map((group) => ({ group, fits: candidate.available >= replicas })),
    );
    for (const [group, clusters] of groupBy(members, (each) => each.group)) {
      if (clusters.some(({ fits }) => fits)) continue;
      return `before ${describeRelease(release)}.${fixedIn} the scheduler crashes on it, since no cluster in the ${field} ${group} has room for all its replicas; --karmada-version can state the patch`;
    }
  }
  return undefined;
}

function divisionUncertainties(division: Division, release: Release): MaybeUncertainty[] {
  const { weightSource, unstableTie, drawn, shares } = division;
  return [
    unstableTie !== undefined &&
      `${unstableTie.join(', ')} tie, and among more than 12 clusters Karmada breaks a tie unpredictably`,
    drawn !== undefined &&
      `${drawn.join(', ')} tie, and ${describeRelease(release)} draws lots, so each may differ by a replica`,
    weightSource !== 'duplicated' &&
      shares.length > 1 &&
      shares.some(({ won }) => won > LARGEST_SAFE_SHARE) &&
      "a share this large overflows Karmada's arithmetic",
  ];
}

function attemptUncertainties(attempt: Attempt): MaybeUncertainty[] {
  const { request, selection, divisions } = attempt;
  const uncertainties: MaybeUncertainty[] = [
    selection?.isPartial === true && 'there are too many combinations of regions to try them all',
    spreadCrash(attempt),
  ];
  if (restsOnRoom(attempt)) uncertainties.push(...roomUncertainties(attempt));
  for (const each of divisions) uncertainties.push(...divisionUncertainties(each, request.release));
  return uncertainties;
}

/** Why the real scheduler of this release might answer otherwise. */
export function uncertaintiesOf(
  binding: Binding,
  passes: Pass[],
  clusterState: ClusterState,
  release: Release,
): string[] {
  const uncertainties: MaybeUncertainty[] = [
    ...leftOutClusters(clusterState),
    ...bindingUncertainties(binding, release),
  ];
  for (const { attempts } of passes) {
    for (const attempt of attempts) uncertainties.push(...attemptUncertainties(attempt));
  }
  if (passes.length > 0) {
    const age = oldReleaseUncertainty(clusterState.karmadaVersion, 'this is the answer of');
    uncertainties.push(...gateUncertainties(clusterState), age);
  }
  return distinct(uncertainties.filter((each) => typeof each === 'string'));
}
