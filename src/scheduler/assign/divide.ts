// Shares replicas out among the chosen clusters.
import { groupBy, sumOf } from '../../base/collections.ts';
import type { Target } from '../../karmada/api/binding.ts';
import { count } from '../../base/text.ts';
import { mismatchFinderFor } from '../filter/affinity.ts';
import { isSchedulingFailure, type Candidate, type SchedulingFailure } from '../candidates.ts';
import { overflows, type ScheduleRequest } from '../request.ts';
import { apportion, prefersLaterNames, type Weighted } from './webster.ts';

export interface Share extends Weighted {
  /** What the cluster keeps, outside the division. */
  kept: number;
  won: number;
}

/** One application of Webster's method, or a plain copy to each cluster. */
export interface Division {
  /** What the weights are. */
  weightSource: 'duplicated' | 'static' | 'fresh' | 'scaleUp' | 'scaleDown';
  replicas: number;
  shares: Share[];
  /** Clusters that tie for the last place of an Aggregated division, in an unstable sort. */
  unstableTie?: string[];
}

// Go's sort keeps the order of equals only up to this length.
const STABLE_SORT_LIMIT = 12;

export function targetsOf(divisions: Division[]): Target[] {
  const targets: Target[] = [];
  for (const { shares } of divisions) {
    for (const { name, kept, won } of shares) {
      if (kept + won > 0) targets.push({ name, replicas: kept + won });
    }
  }
  return targets;
}

/** One division; or, with overflow groups, one for each tier until the replicas are placed. */
export function divide(
  chosen: Candidate[],
  request: ScheduleRequest,
): Division[] | SchedulingFailure {
  if (!overflows(request)) {
    const division = divideAmong(chosen, request.replicas, request);
    return isSchedulingFailure(division) ? division : [division];
  }
  const divisions: Division[] = [];
  let left = request.replicas;
  for (const tier of groupBy(
    chosen.toSorted((a, b) => a.tier - b.tier),
    (each) => each.tier,
  ).values()) {
    const replicas = Math.min(
      left,
      sumOf(tier, ({ available }) => available),
    );
    const division = divideAmong(tier, replicas, request);
    if (isSchedulingFailure(division)) return division;
    divisions.push(division);
    left -= replicas;
    if (left === 0) return divisions;
  }
  return tooLittleRoom(request.replicas - left, request.replicas);
}

function tooLittleRoom(room: number, replicas: number): SchedulingFailure {
  const message =
    room < 0
      ? "Karmada's count of free room overflows"
      : `the clusters have room for ${room} of ${count(replicas, 'replica')}`;
  return { reason: 'Unschedulable', message };
}

function divideAmong(
  clusters: Candidate[],
  replicas: number,
  request: ScheduleRequest,
): Division | SchedulingFailure {
  switch (request.strategy) {
    case 'duplicated': {
      const shares = clusters.map(({ name }) => ({ name, weight: 1, kept: 0, won: replicas }));
      return { weightSource: 'duplicated', replicas, shares };
    }
    case 'static':
      return byWeight('static', replicas, staticWeights(clusters, request), request);
    case 'dynamic':
    case 'aggregated':
      return byRoom(clusters, replicas, request);
    case 'unsupported':
      return {
        reason: 'SchedulerError',
        message: "Karmada does not know the policy's replicaScheduling",
      };
  }
}

function byWeight(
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

/** A cluster's highest matching weight counts. If no rule matches any cluster, all weigh the same. */
function staticWeights(clusters: Candidate[], { placement }: ScheduleRequest): Weighted[] {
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

const WEIGHED_BY = { fresh: 'available', scaleUp: 'free', scaleDown: 'held' } as const;

function byRoom(
  clusters: Candidate[],
  replicas: number,
  request: ScheduleRequest,
): Division | SchedulingFailure {
  const held = sumOf(clusters, (cluster) => cluster.held);
  const order = [...request.current.keys()];
  const holders = () =>
    clusters
      .filter(({ isCurrent }) => isCurrent)
      .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));

  // A fresh run starts over; a steady one only adds the shortfall, or shrinks in proportion.
  const steadyBasis = held > replicas ? 'scaleDown' : 'scaleUp';
  const weightSource = request.isFresh ? 'fresh' : steadyBasis;
  const wanted = weightSource === 'scaleUp' ? replicas - held : replicas;
  // Karmada counts in 32 bits.
  const parties = (weightSource === 'scaleDown' ? holders() : clusters).map((each) => ({
    name: each.name,
    weight: each[WEIGHED_BY[weightSource]] | 0,
  }));
  const room = sumOf(parties, ({ weight }) => weight) | 0;
  if (room < wanted && (request.isFresh || held !== replicas)) {
    return tooLittleRoom(room < 0 ? room : room + replicas - wanted, replicas);
  }
  if (request.strategy === 'dynamic') return byWeight(weightSource, wanted, parties, request);

  const keeps = (name: string) =>
    weightSource === 'scaleUp' && (request.current.get(name) ?? 0) > 0;
  const { packed, unstableTie } = pack(parties, wanted, keeps);
  return { ...byWeight(weightSource, wanted, packed, request), unstableTie };
}

/** Aggregated takes the fewest clusters that suffice: those that keep replicas, then the roomiest. */
function pack(parties: Weighted[], wanted: number, keeps: (name: string) => boolean) {
  const byRank = (a: Weighted, b: Weighted) =>
    Number(keeps(b.name)) - Number(keeps(a.name)) || b.weight - a.weight;
  const ranked = parties.toSorted(byRank);
  let room = 0;
  const last = ranked.find(({ weight }) => (room += weight) >= wanted);
  const cut = last ? ranked.indexOf(last) + 1 : ranked.length;
  const bystanders = ranked.slice(cut).filter(({ name }) => keeps(name));
  const packed = [...ranked.slice(0, cut), ...bystanders.map(({ name }) => ({ name, weight: 0 }))];

  const next = ranked[cut];
  const isTied = wanted > 0 && last && next && byRank(last, next) === 0;
  // Even an unstable sort leaves a sorted list alone.
  const wasSorted = parties.every(
    ({ weight }, index) => weight <= (parties[index - 1]?.weight ?? weight),
  );
  if (!isTied || wasSorted || parties.length <= STABLE_SORT_LIMIT) return { packed };
  return {
    packed,
    unstableTie: ranked.filter((each) => byRank(each, last) === 0).map(({ name }) => name),
  };
}
