// Karmada's selection by region: scores the regions, and picks the best combination of them.
import { groupBy, sumOf } from '../../base/collections.ts';
import { compareText, count } from '../../base/text.ts';
import { byPreference, type Candidate } from '../candidates.ts';
import type { ScheduleRequest } from '../request.ts';

export interface Region {
  name: string;
  /** Best first. */
  clusters: [Candidate, ...Candidate[]];
  score: number;
}

export interface Bounds {
  min: number;
  max: number;
}

const POINTS_FOR_ROOM = 1000;
const POINTS_FOR_CURRENT = 100;
// Karmada tries every combination. Past this many, we settle for the best one seen.
const MAX_COMBINATIONS = 2_000_000;

function meanLocality(clusters: Candidate[]): number {
  const current = clusters.filter(({ isCurrent }) => isCurrent).length;
  return current === 0 ? 0 : Math.floor((POINTS_FOR_CURRENT * current) / clusters.length);
}

function scoreForDuplicated(clusters: Candidate[], replicas: number): number {
  const able = clusters.filter(({ available }) => available >= replicas);
  return POINTS_FOR_ROOM * able.length + meanLocality(able);
}

/** Counts only as many clusters as it takes to hold the region's share. */
function scoreForDivided(clusters: Candidate[], share: number, leastClusters: number): number {
  let room = 0;
  const last = clusters.findIndex(({ available }, index) => {
    room += available;
    return index + 1 >= leastClusters && room >= share;
  });
  const counted = last === -1 ? clusters : clusters.slice(0, last + 1);
  return POINTS_FOR_ROOM * Math.min(room, share) + meanLocality(counted);
}

const sizeOf = (regions: Region[]) => sumOf(regions, ({ clusters }) => clusters.length);
const byScore = (a: Region, b: Region) => b.score - a.score || compareText(a.name, b.name);

interface Combination {
  regions: Region[];
  score: number;
}

/** The higher total score wins, then the one with more clusters. Of equals, the first stays. */
function isBetter(candidate: Combination, best: Combination | undefined): boolean {
  if (!best) return true;
  if (candidate.score !== best.score) return candidate.score > best.score;
  return sizeOf(candidate.regions) > sizeOf(best.regions);
}

/** Searches depth first, small regions first. A branch ends as soon as it suffices. */
function bestCombination(regions: Region[], most: number, suffices: (some: Region[]) => boolean) {
  const order = regions.toSorted((a, b) => a.clusters.length - b.clusters.length || byScore(a, b));
  let best: Combination | undefined;
  let tried = 0;

  const extend = (combination: Combination, remaining: Region[]): void => {
    tried += 1;
    if (suffices(combination.regions)) {
      if (isBetter(combination, best)) best = combination;
      return;
    }
    if (combination.regions.length >= most) return;
    for (const [index, region] of remaining.entries()) {
      if (tried >= MAX_COMBINATIONS) return;
      const extended = {
        regions: [...combination.regions, region],
        score: combination.score + region.score,
      };
      extend(extended, remaining.slice(index + 1));
    }
  };
  extend({ regions: [], score: 0 }, order);
  return { winners: best?.regions ?? [], isPartial: tried >= MAX_COMBINATIONS };
}

/** The chosen clusters, or why there can be none. */
export function selectByRegion(
  candidates: Candidate[],
  request: ScheduleRequest,
  bounds: Bounds,
  clusterBounds: Bounds,
) {
  const share = bounds.min > 0 ? Math.ceil(request.replicas / bounds.min) : 0;
  const scoreOf = (clusters: Candidate[]) =>
    request.strategy === 'duplicated'
      ? scoreForDuplicated(clusters, request.replicas)
      : scoreForDivided(clusters, share, Math.max(bounds.min, clusterBounds.min));
  const grouped = groupBy(candidates, ({ member }) => member.fields.region ?? '');
  const regions = Array.from(grouped, ([name, clusters]) => ({
    name,
    clusters,
    score: scoreOf(clusters),
  }));
  if (regions.length < bounds.min) {
    return `the policy needs ${count(bounds.min, 'region')}, and only ${regions.length} can be used`;
  }

  const suffices = (some: Region[]) =>
    some.length >= bounds.min && sizeOf(some) >= clusterBounds.min;
  const { winners, isPartial } = bestCombination(regions, bounds.max, suffices);
  // The winners' best few displace them, if those already meet both minimums.
  const ranked = winners.toSorted(byScore);
  const lastNeeded = ranked.findIndex((_, last) => suffices(ranked.slice(0, last + 1)));
  const kept = ranked.slice(0, lastNeeded + 1);
  if (kept.length === 0) {
    return `no ${count(bounds.max, 'region')} or fewer hold the ${count(clusterBounds.min, 'cluster')} that the policy needs`;
  }

  const leaders = kept.map(({ clusters }) => clusters[0]);
  const others = kept.flatMap(({ clusters }) => clusters.slice(1)).sort(byPreference);
  const chosen = [...leaders, ...others.slice(0, Math.max(clusterBounds.max - leaders.length, 0))];
  return { chosen, regions: regions.sort(byScore), isPartial };
}
