import { compareText } from '../base/text.ts';
import type { FilterResult } from './filter/filters.ts';
import type { Member } from './members.ts';
import { maxAvailableReplicas, type ScheduleRequest } from './request.ts';

/** A cluster that passed the filters. */
export interface Candidate {
  name: string;
  member: Member;
  tier: number;
  isCurrent: boolean;
  held: number;
  free: number;
  /** Free room, plus the replicas that it already holds. */
  available: number;
}

/** Why a pass found no placement. Only NoClusterFit empties the binding's clusters. */
export interface SchedulingFailure {
  reason: 'NoClusterFit' | 'Unschedulable' | 'SchedulerError';
  message: string;
}

export function isSchedulingFailure(value: object): value is SchedulingFailure {
  return 'reason' in value;
}

export function byPreference(a: Candidate, b: Candidate): number {
  return (
    a.tier - b.tier ||
    Number(b.isCurrent) - Number(a.isCurrent) ||
    b.available - a.available ||
    compareText(a.name, b.name)
  );
}

/** Best first. Without `weighsRoom`, order makes no difference and room is not worked out. */
export function rank(
  filterResults: FilterResult[],
  request: ScheduleRequest,
  usesAvailableReplicas: boolean,
): Candidate[] {
  const candidates: Candidate[] = [];
  for (const { member, tier, exclusion } of filterResults) {
    if (exclusion) continue;
    const { name } = member;
    const held = request.current.get(name);
    const free = usesAvailableReplicas ? maxAvailableReplicas(member, request).replicas : 0;
    const available = free + (held ?? 0);
    candidates.push({
      name,
      member,
      tier,
      isCurrent: held !== undefined,
      held: held ?? 0,
      free,
      available,
    });
  }
  return usesAvailableReplicas ? candidates.sort(byPreference) : candidates;
}
