// Karmada's Filter stage: its plugins, each of which may keep a cluster out.
// A new filter is a function here, an entry in FILTERS, and its words in explain/messages.ts.
import type { EvictionTask } from '../../karmada/api/binding-schema.ts';
import type { Taint } from '../../karmada/api/cluster.ts';
import { tolerates } from '../../karmada/api/placement.ts';
import { apiName, type Member, type Members } from '../members.ts';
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
    const taint = taints.find(isUntolerated);
    return taint && !current.has(name) ? { kind: 'taint', taint } : undefined;
  };
};

/** A cluster that already holds the workload keeps it, even if it no longer reports the API. */
const apiEnablement: FilterPlugin = ({ binding, current }) => {
  const { apiVersion, kind } = binding.spec.resource;
  const api = apiName(apiVersion, kind);
  return ({ name, apis }) =>
    apis.has(api) || current.has(name) ? undefined : { kind: 'api', api };
};

/** They follow the affinity, and the first that objects gives the reason. None asks for Ready. */
const FILTERS = [clusterEviction, spreadConstraint, taintToleration, apiEnablement];

function firstExclusion(member: Member, filters: Filter[]): Exclusion | undefined {
  if (member.isDeleting) return { kind: 'deleting' };
  for (const filter of filters) {
    const exclusion = filter(member);
    if (exclusion) return exclusion;
  }
  return undefined;
}

export function filterClusters(members: Members, request: ScheduleRequest): FilterResult[] {
  const [affinity = {}, ...overflowAffinities] = tiersOf(request);
  const findMismatch = mismatchFinderFor(affinity, request.release);
  const overflowTiers = overflowAffinities.map((each) => mismatchFinderFor(each, request.release));
  const filters = FILTERS.map((plugin) => plugin(request)).filter((each) => each !== undefined);

  const results: FilterResult[] = [];
  for (const member of members.values()) {
    const mismatch = findMismatch(member);
    const tier = mismatch ? overflowTiers.findIndex((find) => !find(member)) + 1 : 0;
    const exclusion: Exclusion | undefined =
      mismatch && tier === 0 ? { kind: 'affinity', mismatch } : firstExclusion(member, filters);
    results.push({ member, exclusion, tier });
  }
  return results;
}
