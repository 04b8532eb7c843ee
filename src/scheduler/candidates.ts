// Karmada's Score stage: the clusters that passed the filters, in its order of preference.
import { Memo } from '../base/memo.ts';
import { compareText } from '../base/text.ts';
import type { Estimate } from './estimate/capacity.ts';
import { maxAvailableReplicas, roomKey } from './estimate/room.ts';
import type { FilterResult } from './filter/filters.ts';
import type { Member } from './members.ts';
import type { ScheduleRequest } from './request.ts';

/** A cluster that passed the filters. Bindings that are not on it may share this object. */
export interface Candidate {
  readonly name: string;
  readonly member: Member;
  readonly tier: number;
  readonly isCurrent: boolean;
  /** The binding's replicas that are there now. */
  readonly assigned: number;
  /** How many more would fit. */
  readonly allocatable: number;
  /** Both together. */
  readonly available: number;
  /** Absent where room makes no difference. */
  readonly estimate?: Estimate;
}

export function byPreference(a: Candidate, b: Candidate): number {
  return (
    a.tier - b.tier ||
    Number(b.isCurrent) - Number(a.isCurrent) ||
    b.available - a.available ||
    compareText(a.name, b.name)
  );
}

/** For a binding that is nowhere yet. */
function rankAsNewcomer(
  filterResults: FilterResult[],
  request: ScheduleRequest,
  usesAvailableReplicas: boolean,
): Candidate[] {
  const candidates: Candidate[] = [];
  for (const { member, tier, exclusion } of filterResults) {
    if (exclusion) continue;
    const estimate = usesAvailableReplicas ? maxAvailableReplicas(member, request) : undefined;
    const allocatable = estimate?.replicas ?? 0;
    candidates.push({
      name: member.name,
      member,
      tier,
      isCurrent: false,
      assigned: 0,
      allocatable,
      available: allocatable,
      estimate,
    });
  }
  return usesAvailableReplicas ? candidates.sort(byPreference) : candidates;
}

/** Bindings of one policy share their filter results, and many of them ask for the same. */
const SHARED_RANKINGS = new Memo<FilterResult[], Candidate[]>(16);

/** Best first. Unless available replicas are used, order makes no difference and none are estimated. */
export function rank(
  filterResults: FilterResult[],
  request: ScheduleRequest,
  usesAvailableReplicas: boolean,
): Candidate[] {
  const compute = () => rankAsNewcomer(filterResults, request, usesAvailableReplicas);
  const key = usesAvailableReplicas ? roomKey(request) : 'unused';
  const ranking = key === undefined ? compute() : SHARED_RANKINGS.get(filterResults, key, compute);
  const candidates = ranking.map((each) => {
    const assigned = request.current.get(each.name);
    if (assigned === undefined) return each;
    return { ...each, isCurrent: true, assigned, available: each.allocatable + assigned };
  });
  return usesAvailableReplicas ? candidates.sort(byPreference) : candidates;
}
