// The record of how replicas were divided, which every strategy leaves.
import { count } from '../../base/text.ts';
import type { Target } from '../../karmada/api/binding.ts';
import type { SchedulingFailure } from '../failure.ts';
import type { ScheduleRequest } from '../request.ts';
import { apportion, prefersLaterNames, type Weighted } from '../../karmada/api/webster.ts';

export interface Share extends Weighted {
  /** What the cluster keeps, outside the division. */
  kept: number;
  won: number;
}

/** One application of Webster's method, or a plain copy to each cluster. */
export interface Division {
  /** What the weights are. The last three are the modes of dynamic weights and Aggregated. */
  weightSource: 'duplicated' | 'static' | 'fresh' | 'scaleUp' | 'scaleDown';
  replicas: number;
  shares: Share[];
  /** Clusters that tie for the last place of an Aggregated division, in an unstable sort. */
  unstableTie?: string[];
}

export function targetsOf(divisions: Division[]): Target[] {
  const targets: Target[] = [];
  for (const { shares } of divisions) {
    for (const { name, kept, won } of shares) {
      if (kept + won > 0) targets.push({ name, replicas: kept + won });
    }
  }
  return targets;
}

export function divideByWeight(
  weightSource: Division['weightSource'],
  replicas: number,
  parties: Weighted[],
  request: ScheduleRequest,
): Division {
  const won = apportion(replicas, parties, prefersLaterNames(request.binding.spec.resource.uid));
  const shares = parties.map(({ name, weight }, index) => {
    const kept = weightSource === 'scaleUp' ? (request.current.get(name) ?? 0) : 0;
    return { name, weight, kept, won: won[index] ?? 0 };
  });
  return { weightSource, replicas, shares };
}

export function tooLittleRoom(room: number, replicas: number): SchedulingFailure {
  const message =
    room < 0
      ? "Karmada's count of free room overflows"
      : `the clusters have room for ${room} of ${count(replicas, 'replica')}`;
  return { reason: 'Unschedulable', message };
}
