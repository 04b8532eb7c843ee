// Karmada's Score stage: the clusters that passed the filters, in its order of preference.
import { compareText } from '../base/text.ts';
import type { Estimate } from './estimate/capacity.ts';
import { maxAvailableReplicas } from './estimate/room.ts';
import type { FilterResult } from './filter/filters.ts';
import type { Member } from './members.ts';
import type { ScheduleRequest } from './request.ts';

/** A cluster that passed the filters. */
export interface Candidate {
  name: string;
  member: Member;
  tier: number;
  isCurrent: boolean;
  /** The binding's replicas that are there now. */
  assigned: number;
  /** How many more would fit. */
  allocatable: number;
  /** Both together. */
  available: number;
  /** Absent where room makes no difference. */
  estimate?: Estimate;
}

export function byPreference(a: Candidate, b: Candidate): number {
  return (
    a.tier - b.tier ||
    Number(b.isCurrent) - Number(a.isCurrent) ||
    b.available - a.available ||
    compareText(a.name, b.name)
  );
}

/** Best first. Unless available replicas are used, order makes no difference and none are estimated. */
export function rank(
  filterResults: FilterResult[],
  request: ScheduleRequest,
  usesAvailableReplicas: boolean,
): Candidate[] {
  const candidates: Candidate[] = [];
  for (const { member, tier, exclusion } of filterResults) {
    if (exclusion) continue;
    const { name } = member;
    const assigned = request.current.get(name);
    const estimate = usesAvailableReplicas ? maxAvailableReplicas(member, request) : undefined;
    const allocatable = estimate?.replicas ?? 0;
    const available = allocatable + (assigned ?? 0);
    candidates.push({
      name,
      member,
      tier,
      isCurrent: assigned !== undefined,
      assigned: assigned ?? 0,
      allocatable,
      available,
      estimate,
    });
  }
  return usesAvailableReplicas ? candidates.sort(byPreference) : candidates;
}
