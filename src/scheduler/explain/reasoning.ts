// Turns a prediction's trace into the plain facts that `why` shows.
import { sumOf } from '../../base/collections.ts';
import { count } from '../../base/text.ts';
import { admits } from '../../karmada/api/affinity.ts';
import { isWorkload, type Binding } from '../../karmada/api/binding.ts';
import { strategyOf, type AffinityGroup, type Strategy } from '../../karmada/api/placement.ts';
import type { Release } from '../../karmada/api/releases.ts';
import type { Division } from '../assign/division.ts';
import type { Estimate } from '../estimate/capacity.ts';
import { maxAvailableReplicas } from '../estimate/room.ts';
import type { FilterResult } from '../filter/filters.ts';
import type { Member } from '../members.ts';
import { filterResultsOf, usesAvailableReplicas, type Attempt, type Pass } from '../pass.ts';
import type { ScheduleRequest } from '../request.ts';
import { boundsFor } from '../spread/select.ts';
import { describeExclusion } from './messages.ts';

export interface ClusterVerdict {
  name: string;
  ready: boolean;
  eligible: boolean;
  /** Eligible, and not left out by the spread constraints. */
  selected: boolean;
  verdict: string;
  /** How many more replicas fit, and the resource that runs out first. */
  room?: number;
  limitedBy?: string;
  /** The limit in words, where its name does not say enough. */
  explanation?: string;
}

export interface DivisionSteps {
  summary: string;
  /** How fractions become whole replicas. */
  rounding: string;
  shares: { name: string; weight: number; exactShare: number; kept: number; replicas: number }[];
}

export interface Reasoning {
  /** Which affinity groups were tried, and how each fared. */
  groups: string[];
  clusters: ClusterVerdict[];
  roomMatters: boolean;
  spread: string[];
  divisions: DivisionSteps[];
}

const STRATEGIES: Record<Strategy, string> = {
  duplicated: 'Duplicated: each chosen cluster runs all of the replicas',
  static: 'Divided by static weights, whatever room the clusters have',
  dynamic: "Divided in proportion to the clusters' room",
  aggregated: 'Divided and Aggregated: packed into as few clusters as can hold it',
  unsupported: 'not one that Karmada knows',
};

const WEIGHT_SOURCES: Record<Division['weightSource'], (replicas: string) => string> = {
  duplicated: (replicas) => `Each cluster gets ${replicas}.`,
  static: (replicas) => `The policy's weights divide ${replicas}.`,
  fresh: (replicas) =>
    `Each cluster's room, counting what it holds now, is its weight in dividing ${replicas}.`,
  scaleUp: (replicas) => `Each cluster's room is its weight in dividing the missing ${replicas}.`,
  scaleDown: (replicas) =>
    `What each cluster holds now is its weight in dividing the remaining ${replicas}.`,
};

const ROUNDINGS: Record<Release['rounding'], string> = {
  webster:
    "Shares are rounded by Webster's method; a tie goes by cluster name and the workload's UID.",
  heaviestFirst:
    'Shares are rounded down, and the rest goes to the heaviest; a tie goes by what each held, then by lot.',
};

const PACKING = 'Aggregated takes only as many clusters as it needs, those with most room first. ';

export function describeStrategy(binding: Binding): string | undefined {
  const { placement } = binding.spec;
  if (placement && !isWorkload(binding)) {
    return 'it has no replicas, so each chosen cluster gets a copy';
  }
  return placement && STRATEGIES[strategyOf(placement)];
}

function limitOf({ limit, isModelled, isByNodes }: Estimate): string {
  if (limit === undefined) return 'no resource summary';
  if (isByNodes && limit !== 'nodes') return `${limit}, node by node`;
  return isModelled ? `${limit}, by resource models` : limit;
}

function roomIn(member: Member, request: ScheduleRequest) {
  if (request.replicas === 0) return undefined;
  const estimate = maxAvailableReplicas(member, request);
  const explanation = estimate.explanation ?? estimate.uncertainty;
  return { room: estimate.replicas, limitedBy: limitOf(estimate), explanation };
}

function fateOf(group: AffinityGroup, { attempts, decisive }: Pass): string {
  const attempt = attempts.find(({ request }) => request.group === group);
  if (attempt) return attempt.failure ? 'fails' : 'is used';
  const { clusterAffinities: groups = [] } = decisive.request.placement;
  const first = attempts[0]?.request.group;
  const isEarlier = first !== undefined && groups.indexOf(group) < groups.indexOf(first);
  return isEarlier
    ? `is passed over, since Karmada resumes from "${first.affinityName}", which it last used`
    : 'is not needed';
}

function inAnotherGroup(member: Member, pass: Pass): string | undefined {
  const { placement, group: used, release } = pass.decisive.request;
  const group = placement.clusterAffinities?.find(
    (each) => each !== used && admits(each, member.cluster, release),
  );
  return group && `is in the group "${group.affinityName}", which ${fateOf(group, pass)}`;
}

function clusterVerdict({ member, exclusion, tier }: FilterResult, pass: Pass): ClusterVerdict {
  const { request, selection } = pass.decisive;
  const about = { name: member.name, ready: member.isReady };
  if (exclusion) {
    const elsewhere = exclusion.kind === 'affinity' ? inAnotherGroup(member, pass) : undefined;
    return {
      ...about,
      eligible: false,
      selected: false,
      verdict: elsewhere ?? describeExclusion(exclusion),
      // It is where the workload would fall back to.
      ...(elsewhere && request.model.hasEstimators && roomIn(member, request)),
    };
  }

  const selected = selection?.chosen.some(({ name }) => name === member.name) ?? true;
  const notes = [
    tier > 0 ? `is eligible as overflow ${tier}` : 'is eligible',
    !selected && 'but the spread constraints pass it over',
    request.current.has(member.name) &&
      member.taints.length > 0 &&
      'and a taint does not remove what it holds',
    !member.isReady && 'although it is not Ready',
  ];
  const verdict = notes.filter(Boolean).join(', ');
  return { ...about, eligible: true, selected, verdict, ...roomIn(member, request) };
}

function spreadSteps({ request, selection }: Attempt): string[] {
  if (!selection) return [];
  const range = (field: string) => {
    const { min = 0, max = 0 } = boundsFor(request.placement, field) ?? {};
    return min === max || max === 0 ? count(min, field) : `${min} to ${count(max, field)}`;
  };
  const chosen = selection.chosen.map(({ name }) => name).join(', ');
  const order = 'Clusters that hold it now come first, then those with most room.';
  if (!selection.regions) {
    return [`The policy wants ${range('cluster')}. ${order}`, `Chosen: ${chosen}.`];
  }
  const scores = selection.regions.map(({ name, score }) => `${name} ${score}`).join(', ');
  return [
    `The policy wants ${range('region')}. A region scores for its room, and for holding the workload now: ${scores}.`,
    `${order} Chosen: ${chosen}.`,
  ];
}

function divisionSteps(
  { weightSource, replicas, shares }: Division,
  { strategy, release }: ScheduleRequest,
): DivisionSteps {
  const totalWeight = sumOf(shares, ({ weight }) => weight);
  const summary =
    (strategy === 'aggregated' ? PACKING : '') +
    WEIGHT_SOURCES[weightSource](count(replicas, 'replica'));
  const rounding = ROUNDINGS[release.rounding];
  if (weightSource === 'duplicated') return { summary, rounding, shares: [] };
  return {
    summary,
    rounding,
    shares: shares.map(({ name, weight, kept, won }) => {
      const exactShare = totalWeight > 0 ? (replicas * weight) / totalWeight : 0;
      return { name, weight, exactShare, kept, replicas: kept + won };
    }),
  };
}

function describeGroups(pass: Pass): string[] {
  const { decisive, attempts } = pass;
  const { clusterAffinities: groups = [] } = decisive.request.placement;
  return groups.map((group) => {
    const failure = attempts.find(({ request }) => request.group === group)?.failure;
    return `"${group.affinityName}" ${fateOf(group, pass)}${failure ? `: ${failure.message}` : ''}`;
  });
}

export function reasoningOf(pass: Pass): Reasoning {
  const { decisive } = pass;
  const groups = describeGroups(pass);
  return {
    groups,
    clusters: filterResultsOf(decisive).map((verdict) => clusterVerdict(verdict, pass)),
    roomMatters: usesAvailableReplicas(decisive.request),
    spread: spreadSteps(decisive),
    divisions: decisive.divisions.map((division) => divisionSteps(division, decisive.request)),
  };
}
