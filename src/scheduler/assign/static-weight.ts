// Karmada's StaticWeight strategy.
import type { Candidate } from '../candidates.ts';
import { mismatchFinderFor } from '../../karmada/api/affinity.ts';
import type { ScheduleRequest } from '../request.ts';
import type { Weighted } from '../../karmada/api/webster.ts';

/** A cluster's highest matching weight counts. If no rule matches any cluster, all weigh the same. */
export function staticWeights(clusters: Candidate[], { placement }: ScheduleRequest): Weighted[] {
  const rules = placement.replicaScheduling?.weightPreference?.staticWeightList ?? [];
  const byName = new Map(rules.length > 0 ? clusters.map((each) => [each.name, each]) : []);
  const weights = new Map<string, number>();
  for (const { targetCluster, weight } of rules) {
    const findMismatch = mismatchFinderFor(targetCluster);
    const { clusterNames } = targetCluster;
    for (const name of clusterNames?.length ? clusterNames : byName.keys()) {
      const member = byName.get(name)?.member;
      if (member && weight > (weights.get(name) ?? 0) && !findMismatch(member)) {
        weights.set(name, weight);
      }
    }
  }
  if (weights.size === 0) return clusters.map(({ name }) => ({ name, weight: 1 }));
  return Array.from(weights, ([name, weight]) => ({ name, weight }));
}
