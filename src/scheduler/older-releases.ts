// The model follows the newest release. These are the cases that an older one decides otherwise.
import { sumOf } from '../base/collections.ts';
import { describeKarmadaVersion, type KarmadaVersion } from '../karmada/api/version.ts';
import type { Division, Share } from './assign/division.ts';
import { estimatePerNode, PODS_PER_MODELLED_NODE } from './estimate/capacity.ts';
import { apiName } from './members.ts';
import { usesAvailableReplicas, type Attempt } from './pass.ts';
import { overflows, tiersOf } from './request.ts';

interface ReleaseChange {
  /** The first release that behaves as the model does. */
  since: number;
  /** Completes "before v1.N Karmada …". */
  before: string;
  matters: (attempt: Attempt) => boolean;
}

function leftAnEarlierGroup({ request, targets }: Attempt): boolean {
  const names = (request.placement.clusterAffinities ?? []).map(({ affinityName }) => affinityName);
  const inUse = names.indexOf(request.binding.status?.schedulerObservingAffinityName ?? '');
  return (
    request.isFresh &&
    targets !== undefined &&
    names.indexOf(request.group?.affinityName ?? '') < inUse
  );
}

function matchesSomeZonesOnly({ request, candidates }: Attempt): boolean {
  const weightRules = request.placement.replicaScheduling?.weightPreference?.staticWeightList ?? [];
  return [...tiersOf(request), ...weightRules.map(({ targetCluster }) => targetCluster)]
    .flatMap(({ fieldSelector }) => fieldSelector?.matchExpressions ?? [])
    .filter(({ key, operator }) => key === 'zone' && operator === 'In')
    .some(({ values = [] }) =>
      candidates.some(
        ({ member }) => new Set(member.zones.map((zone) => values.includes(zone))).size > 1,
      ),
    );
}

function modelledGrades({ request, candidates }: Attempt) {
  if (!request.resourceRequest || request.replicas === 0 || !usesAvailableReplicas(request)) {
    return [];
  }
  return candidates.flatMap(({ member }) => member.capacity?.grades ?? []);
}

function hitsNewModelLimits(attempt: Attempt): boolean {
  const grades = modelledGrades(attempt);
  const resourceRequest = attempt.request.resourceRequest ?? [];
  const isUnmodelled = grades.some(({ offers }) =>
    resourceRequest.some(([resource]) => !offers.has(resource)),
  );
  return (
    isUnmodelled ||
    estimatePerNode(grades, resourceRequest).some(
      ({ replicas }) => replicas === PODS_PER_MODELLED_NODE,
    )
  );
}

/** Shares used to be rounded down, with what was left going to the heaviest, and ties at random. */
function roundsOtherwise({ weightSource, replicas, shares }: Division): boolean {
  const totalWeight = sumOf(shares, ({ weight }) => weight);
  if (weightSource === 'duplicated' || totalWeight <= 0) return false;
  const floorOf = ({ weight }: Share) => Math.floor((weight * replicas) / totalWeight);
  const ranked = shares.toSorted((a, b) => b.weight - a.weight);
  const left = replicas - sumOf(shares, floorOf);
  const lastRoundedUp = ranked[left - 1];
  const firstRoundedDown = ranked[left];
  if (lastRoundedUp && lastRoundedUp.weight === firstRoundedDown?.weight) return true;
  return ranked.some((share, place) => share.won !== floorOf(share) + Number(place < left));
}

function dropsCurrentCluster(
  { request, candidates, selection, divisions }: Attempt,
  weightSource: Division['weightSource'],
) {
  const chosen = new Set((selection?.chosen ?? candidates).map(({ name }) => name));
  const isDropped = [...request.current.keys()].some((name) => !chosen.has(name));
  return isDropped && divisions.some((division) => division.weightSource === weightSource);
}

function currentClusterLacksApi({ request, candidates }: Attempt): boolean {
  const { apiVersion, kind } = request.binding.spec.resource;
  return candidates.some(({ member }) => !member.apis.has(apiName(apiVersion, kind)));
}

const hadAChoice = ({ selection, candidates }: Attempt) =>
  selection !== undefined && selection.chosen.length < candidates.length;

const CHANGES: ReleaseChange[] = [
  {
    since: 19,
    before: 'does not go back to an earlier affinity group',
    matters: leftAnEarlierGroup,
  },
  { since: 18, before: 'has no overflow affinities', matters: ({ request }) => overflows(request) },
  { since: 18, before: 'needs every zone of a cluster to match', matters: matchesSomeZonesOnly },
  {
    since: 18,
    before: 'counts room from resource models differently',
    matters: hitsNewModelLimits,
  },
  {
    since: 17,
    before: 'keeps replicas on an ineligible cluster when it shrinks',
    matters: (attempt) => dropsCurrentCluster(attempt, 'scaleDown'),
  },
  {
    since: 16,
    before: 'rounds shares differently, and breaks ties at random',
    matters: ({ divisions }) => divisions.some(roundsOtherwise),
  },
  {
    since: 15,
    before: 'may drop a cluster that no longer reports the API',
    matters: currentClusterLacksApi,
  },
  {
    since: 14,
    before: 'still schedules to a cluster that is being deleted',
    matters: ({ filterResults }) =>
      filterResults.some(({ exclusion }) => exclusion?.kind === 'deleting'),
  },
  {
    since: 12,
    before: 'scores regions differently',
    matters: (attempt) => attempt.selection?.by === 'region' && hadAChoice(attempt),
  },
  {
    since: 12,
    before: 'matches the grades of resource models differently',
    matters: (attempt) => modelledGrades(attempt).length > 0,
  },
  { since: 11, before: 'does not prefer the clusters with more room', matters: hadAChoice },
  { since: 10, before: 'cannot schedule afresh', matters: ({ request }) => request.isFresh },
  {
    since: 9,
    before: 'does not replace the replicas of an ineligible cluster',
    matters: (attempt) => dropsCurrentCluster(attempt, 'scaleUp'),
  },
];

export function olderReleaseUncertainties(
  attempts: Attempt[],
  karmadaVersion: KarmadaVersion,
): string[] {
  const inferred = karmadaVersion.isInferred
    ? ' (inferred from the CRDs; --karmada-version overrides it)'
    : '';
  return CHANGES.filter(
    ({ since, matters }) => karmadaVersion.minor < since && attempts.some(matters),
  ).map(
    ({ since, before }) =>
      `before v1.${since} Karmada ${before}, and this is ${describeKarmadaVersion(karmadaVersion)}${inferred}`,
  );
}
