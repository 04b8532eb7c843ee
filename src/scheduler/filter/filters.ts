// Karmada's Filter stage: its plugins, each of which may keep a cluster out.
// A new filter is a function here, an entry in FILTERS, and its words in explain/messages.ts.
// What it reads of a request goes in `sharingKey`.
import { Memo, remembered } from '../../base/memo.ts';
import type { EvictionTask } from '../../karmada/api/binding-schema.ts';
import type { Taint } from '../../karmada/api/cluster.ts';
import { tolerates, type Placement } from '../../karmada/api/placement.ts';
import { apiName, servesKind, type Member, type Members } from '../members.ts';
import { tiersOf, type ScheduleRequest } from '../request.ts';
import { mismatchFinderFor, type Mismatch } from '../../karmada/api/affinity.ts';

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

type Filter = (member: Member) => Exclusion | undefined;

/** Prepares a filter for one request. Undefined when it could keep no cluster out. */
type FilterPlugin = (request: ScheduleRequest) => Filter | undefined;

const clusterEviction: FilterPlugin = ({ binding }) => {
  const tasks = binding.spec.gracefulEvictionTasks;
  if (!tasks?.length) return undefined;
  return ({ name }) => {
    const task = tasks.find(({ fromCluster }) => fromCluster === name);
    return task && { kind: 'eviction', task };
  };
};

function lacksField({ fields, zones }: Member, field: string): boolean {
  if (field === 'zone') return zones.length === 0;
  return (field === 'region' || field === 'provider') && fields[field] === undefined;
}

const spreadConstraint: FilterPlugin = ({ placement }) => {
  const fields = placement.spreadConstraints?.map(({ spreadByField = '' }) => spreadByField);
  if (!fields?.length) return undefined;
  return (member) => {
    const field = fields.find((each) => lacksField(member, each));
    return field === undefined ? undefined : { kind: 'topology', field };
  };
};

/** A cluster that already holds the workload keeps it, whatever its taints. */
const taintToleration: FilterPlugin = ({ placement, current }) => {
  const tolerations = placement.clusterTolerations ?? [];
  const isUntolerated = (taint: Taint) => !tolerations.some((each) => tolerates(each, taint));
  return ({ name, taints }) => {
    const taint = taints.length > 0 ? taints.find(isUntolerated) : undefined;
    return taint && !current.has(name) ? { kind: 'taint', taint } : undefined;
  };
};

/** A cluster that already holds the workload keeps it, even if it no longer reports the API. */
const apiEnablement: FilterPlugin = ({ binding, current }) => {
  const { resource } = binding.spec;
  return (member) =>
    servesKind(member, resource) || current.has(member.name)
      ? undefined
      : { kind: 'api', api: apiName(resource.apiVersion, resource.kind) };
};

/** They follow the affinity, and the first that objects gives the reason. None asks for Ready. */
const FILTERS = [clusterEviction, spreadConstraint, taintToleration, apiEnablement];

function firstExclusion(member: Member, filters: Filter[]): Exclusion | undefined {
  if (member.isDeleting) return { kind: 'deleting' };
  for (const objectionTo of filters) {
    const exclusion = objectionTo(member);
    if (exclusion) return exclusion;
  }
  return undefined;
}

/** Gives a cluster's tier, or the mismatch with the first affinity if no tier admits it. */
function tierFinderFor(request: ScheduleRequest): (member: Member) => number | Mismatch {
  const finders = tiersOf(request).map((each) => mismatchFinderFor(each, request.release));
  return (member) => {
    const mismatch = finders[0]?.(member);
    if (!mismatch) return 0;
    const tier = finders.length > 1 ? finders.findIndex((find) => !find(member)) : -1;
    return tier === -1 ? mismatch : tier;
  };
}

function filter(members: Members, request: ScheduleRequest, keepsMismatches: boolean) {
  const findTier = tierFinderFor(request);
  const filters = FILTERS.map((plugin) => plugin(request)).filter((each) => each !== undefined);
  const results: FilterResult[] = [];
  for (const member of members.values()) {
    const tier = findTier(member);
    if (typeof tier === 'number') {
      results.push({ member, exclusion: firstExclusion(member, filters), tier });
    } else if (keepsMismatches) {
      results.push({ member, exclusion: { kind: 'affinity', mismatch: tier }, tier: 0 });
    }
  }
  return results;
}

/** A result for every cluster. */
export function filterClusters(members: Members, request: ScheduleRequest): FilterResult[] {
  return filter(members, request, true);
}

const SHARED_RESULTS = new Memo<Members, { results: FilterResult[]; excluded: string[] }>();

const describeFiltering = remembered((placement: Placement) => {
  const { clusterAffinity, clusterTolerations, spreadConstraints } = placement;
  return JSON.stringify([clusterAffinity, clusterTolerations, spreadConstraints]);
});

/** All that the filters read of a request, but for its eviction tasks and its present clusters. */
function sharingKey(request: ScheduleRequest): string {
  const { placement, group, binding, release } = request;
  const { apiVersion, kind } = binding.spec.resource;
  // Without a group, the only tier is the placement's `clusterAffinity`.
  const tiers = group ? JSON.stringify(tiersOf(request)) : '';
  return `${release.minor} ${apiName(apiVersion, kind)} ${tiers}${describeFiltering(placement)}`;
}

/**
 * The same, without the clusters that the affinity leaves out, which are often most of them.
 * Bindings of one policy share the results, unless one is on a cluster that keeps newcomers out.
 */
export function filterAdmitted(members: Members, request: ScheduleRequest): FilterResult[] {
  if (request.binding.spec.gracefulEvictionTasks?.length) return filter(members, request, false);
  const shared = SHARED_RESULTS.get(members, sharingKey(request), () => {
    const results = filter(members, { ...request, current: new Map() }, false);
    const excluded = results.filter(({ exclusion }) => exclusion).map(({ member }) => member.name);
    return { results, excluded };
  });
  const isOnExcluded = shared.excluded.some((name) => request.current.has(name));
  return isOnExcluded ? filter(members, request, false) : shared.results;
}
