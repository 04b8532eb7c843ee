import type { EvictionTask } from '../../karmada/api/binding-schema.ts';
import type { Taint } from '../../karmada/api/cluster.ts';
import type { Toleration } from '../../karmada/api/placement.ts';
import { mismatchFinderFor, type Mismatch } from './affinity.ts';
import { apiName, type Member, type Members } from '../members.ts';
import { tiersOf, type ScheduleRequest } from '../request.ts';

export type Exclusion =
  | { kind: 'deleting' }
  | { kind: 'affinity'; mismatch: Mismatch }
  | { kind: 'eviction'; task: EvictionTask }
  | { kind: 'taint'; taint: Taint }
  | { kind: 'api'; api: string }
  | { kind: 'topology'; field: string };

export interface FilterResult {
  member: Member;
  exclusion?: Exclusion;
  /** 0 for the affinity itself, 1 for its first overflow group, and so on. */
  tier: number;
}

function tolerates({ key, operator, value = '', effect }: Toleration, taint: Taint): boolean {
  if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
  if (operator === 'Exists') return true;
  return (!operator || operator === 'Equal') && value === (taint.value ?? '');
}

function lacksField({ fields, zones }: Member, field = ''): boolean {
  if (field === 'zone') return zones.length === 0;
  return (field === 'region' || field === 'provider') && fields[field] === undefined;
}

/** What keeps out a cluster that the affinity admits. */
function exclusionFinderFor({ binding, placement, current }: ScheduleRequest) {
  const { resource, gracefulEvictionTasks: tasks = [] } = binding.spec;
  const { clusterTolerations: tolerations = [], spreadConstraints = [] } = placement;
  const api = apiName(resource.apiVersion, resource.kind);
  const isTolerated = (taint: Taint) => tolerations.some((each) => tolerates(each, taint));

  return (member: Member): Exclusion | undefined => {
    for (const task of tasks) {
      if (task.fromCluster === member.name) return { kind: 'eviction', task };
    }
    for (const { spreadByField: field = '' } of spreadConstraints) {
      if (lacksField(member, field)) return { kind: 'topology', field };
    }
    // A cluster that already holds the workload keeps it, whatever its taints and APIs.
    if (current.has(member.name)) return undefined;
    for (const taint of member.taints) {
      if (!isTolerated(taint)) return { kind: 'taint', taint };
    }
    return member.apis.has(api) ? undefined : { kind: 'api', api };
  };
}

/** Readiness plays no part: only the taints that follow from it do. */
export function filterClusters(members: Members, request: ScheduleRequest): FilterResult[] {
  const [findMismatch = mismatchFinderFor({}), ...overflow] =
    tiersOf(request).map(mismatchFinderFor);
  const findExclusion = exclusionFinderFor(request);
  const filterResults: FilterResult[] = [];
  for (const member of members.values()) {
    const mismatch = findMismatch(member);
    const tier = mismatch
      ? overflow.findIndex((findOverflowMismatch) => !findOverflowMismatch(member)) + 1
      : 0;
    let exclusion: Exclusion | undefined;
    if (mismatch && tier === 0) exclusion = { kind: 'affinity', mismatch };
    else exclusion = member.isDeleting ? { kind: 'deleting' } : findExclusion(member);
    filterResults.push({ member, exclusion, tier });
  }
  return filterResults;
}
