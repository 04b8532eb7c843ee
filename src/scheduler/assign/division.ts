// The record of how replicas were divided, which every strategy leaves.
import { count } from '../../base/text.ts';
import type { Target } from '../../karmada/api/binding.ts';
import { roundHeaviestFirst, type Rounded } from '../../karmada/api/heaviest-first.ts';
import type { SchedulingFailure } from '../failure.ts';
import type { ScheduleRequest } from '../request.ts';
import { apportion, prefersLaterNames, type Weighted } from '../../karmada/api/webster.ts';

export interface Share extends Weighted {
  /** What the cluster keeps, outside the division. */
  kept: number;
  won: number;
}

/** One division by weight, or a plain copy to each cluster. */
export interface Division {
  /** What the weights are. The last three are the modes of dynamic weights and Aggregated. */
  weightSource: 'duplicated' | 'static' | 'fresh' | 'scaleUp' | 'scaleDown';
  replicas: number;
  shares: Share[];
  /** Clusters that tie for the last place of an Aggregated division, in an unstable sort. */
  unstableTie?: string[];
  /** Clusters among which an older release draws lots for a replica. */
  drawn?: string[];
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

/** Gives a count for each party. Older releases favour those for which `earlier` has most. */
function round(
  replicas: number,
  parties: Weighted[],
  { release, binding }: ScheduleRequest,
  earlier: ReadonlyMap<string, number> | undefined,
): Rounded {
  if (release.rounding === 'heaviestFirst') {
    return roundHeaviestFirst(replicas, parties, (name) => earlier?.get(name) ?? 0);
  }
  return { counts: apportion(replicas, parties, prefersLaterNames(binding.spec.resource.uid)) };
}

export function divideByWeight(
  weightSource: Division['weightSource'],
  replicas: number,
  parties: Weighted[],
  request: ScheduleRequest,
  earlier?: ReadonlyMap<string, number>,
): Division {
  const { counts, drawn } = round(replicas, parties, request, earlier);
  const shares = parties.map(({ name, weight }, index) => {
    const kept = weightSource === 'scaleUp' ? (request.current.get(name) ?? 0) : 0;
    return { name, weight, kept, won: counts[index] ?? 0 };
  });
  return { weightSource, replicas, shares, drawn, unstableTie: undefined };
}

export function tooLittleRoom(room: number, replicas: number): SchedulingFailure {
  const message =
    room < 0
      ? "Karmada's count of free room overflows"
      : `the clusters have room for ${room} of ${count(replicas, 'replica')}`;
  return { reason: 'Unschedulable', message };
}
