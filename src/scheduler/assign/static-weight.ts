// Karmada's StaticWeight strategy.
import type { Candidate } from '../candidates.ts';
import { mismatchFinderFor } from '../../karmada/api/affinity.ts';
import type { Member } from '../members.ts';
import type { ScheduleRequest } from '../request.ts';
import type { Weighted } from '../../karmada/api/webster.ts';
import { divideByWeight, type Division } from './division.ts';

/** A cluster's highest matching weight counts. */
function matchingWeights(
  clusters: Candidate[],
  { placement, release }: ScheduleRequest,
): Weighted[] {
  const rules = placement.replicaScheduling?.weightPreference?.staticWeightList ?? [];
  if (rules.length === 0) return [];
  const byName = new Map<string, Member>();
  for (const { name, member } of clusters) byName.set(name, member);
  const weights = new Map<string, number>();
  for (const { targetCluster, weight } of rules) {
    const findMismatch = mismatchFinderFor(targetCluster, release);
    const { clusterNames } = targetCluster;
    for (const name of clusterNames?.length ? clusterNames : byName.keys()) {
      const member = byName.get(name);
      if (member && weight > (weights.get(name) ?? 0) && !findMismatch(member)) {
        weights.set(name, weight);
      }
    }
  }
  return Array.from(weights, ([name, weight]) => ({ name, weight }));
}

/** If no rule matches any cluster, all weigh the same. */
export function divideStatically(
  clusters: Candidate[],
  replicas: number,
  request: ScheduleRequest,
): Division {
  const matching = matchingWeights(clusters, request);
  if (matching.length > 0) {
    return divideByWeight('static', replicas, matching, request, request.current);
  }
  const equal = clusters.map(({ name }) => ({ name, weight: 1 }));
  // A preference that matches nothing also forgets what each cluster had.
  const hasPreference = request.placement.replicaScheduling?.weightPreference !== undefined;
  const earlier = hasPreference ? undefined : request.current;
  return divideByWeight('static', replicas, equal, request, earlier);
}
