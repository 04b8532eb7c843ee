// Shares replicas out among the chosen clusters.
import { groupBy, sumOf } from '../../base/collections.ts';
import type { Target } from '../../karmada/api/binding.ts';
import { count } from '../../base/text.ts';
import { matcherFor } from '../filter/affinity.ts';
import { isImpasse, type Candidate, type Impasse } from '../candidates.ts';
import { overflows, type Request } from '../request.ts';
import { apportion, prefersLaterNames, type Weighted } from './webster.ts';

export interface Share extends Weighted {
  /** What the cluster keeps, outside the division. */
  kept: number;
  won: number;
}

/** One application of Webster's method, or a plain copy to each cluster. */
export interface Division {
  /** What the weights are. */
  basis: 'copies' | 'static' | 'available' | 'free' | 'held';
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
export function divide(chosen: Candidate[], request: Request): Division[] | Impasse {
  if (!overflows(request)) {
    const division = divideAmong(chosen, request.replicas, request);
    return isImpasse(division) ? division : [division];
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
    if (isImpasse(division)) return division;
    divisions.push(division);
    left -= replicas;
    if (left === 0) return divisions;
  }
  return tooLittleRoom(request.replicas - left, request.replicas);
}

function tooLittleRoom(room: number, replicas: number): Impasse {
  const message =
    room < 0
      ? "Karmada's count of free room overflows"
      : `the clusters have room for ${room} of ${count(replicas, 'replica')}`;
  return { reason: 'Unschedulable', message };
}

function divideAmong(
  clusters: Candidate[],
  replicas: number,
  request: Request,
): Division | Impasse {
  switch (request.strategy) {
    case 'duplicated': {
      const shares = clusters.map(({ name }) => ({ name, weight: 1, kept: 0, won: replicas }));
      return { basis: 'copies', replicas, shares };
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
  basis: Division['basis'],
  replicas: number,
  parties: Weighted[],
  request: Request,
): Division {
  const won = apportion(replicas, parties, prefersLaterNames(request.binding.spec.resource.uid));
  const shares = parties.map(({ name, weight }, index) => {
    const kept = basis === 'free' ? (request.current.get(name) ?? 0) : 0;
    return { name, weight, kept, won: won[index] ?? 0 };
  });
  return { basis, replicas, shares };
}

/** A cluster's highest matching weight counts. If no rule matches any cluster, all weigh the same. */
function staticWeights(clusters: Candidate[], { placement }: Request): Weighted[] {
  const rules = placement.replicaScheduling?.weightPreference?.staticWeightList ?? [];
  const byName = new Map(rules.length > 0 ? clusters.map((each) => [each.name, each]) : []);
  const weights = new Map<string, number>();
  for (const { targetCluster, weight } of rules) {
    const mismatch = matcherFor(targetCluster);
    const { clusterNames } = targetCluster;
    for (const name of clusterNames?.length ? clusterNames : byName.keys()) {
      const member = byName.get(name)?.member;
      if (member && weight > (weights.get(name) ?? 0) && !mismatch(member)) {
        weights.set(name, weight);
      }
    }
  }
  if (weights.size === 0) return clusters.map(({ name }) => ({ name, weight: 1 }));
  return Array.from(weights, ([name, weight]) => ({ name, weight }));
}

function byRoom(clusters: Candidate[], replicas: number, request: Request): Division | Impasse {
  const held = sumOf(clusters, (cluster) => cluster.held);
  const order = [...request.current.keys()];
  const holders = () =>
    clusters
      .filter(({ isCurrent }) => isCurrent)
      .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));

  // A fresh run starts over; a steady one only adds the shortfall, or shrinks in proportion.
  const steadyBasis = held > replicas ? 'held' : 'free';
  const basis = request.isFresh ? 'available' : steadyBasis;
  const wanted = basis === 'free' ? replicas - held : replicas;
  // Karmada counts in 32 bits.
  const parties = (basis === 'held' ? holders() : clusters).map((each) => ({
    name: each.name,
    weight: each[basis] | 0,
  }));
  const room = sumOf(parties, ({ weight }) => weight) | 0;
  if (room < wanted && (request.isFresh || held !== replicas)) {
    return tooLittleRoom(room < 0 ? room : room + replicas - wanted, replicas);
  }
  if (request.strategy === 'dynamic') return byWeight(basis, wanted, parties, request);

  const keeps = (name: string) => basis === 'free' && (request.current.get(name) ?? 0) > 0;
  const { packed, unstableTie } = pack(parties, wanted, keeps);
  return { ...byWeight(basis, wanted, packed, request), unstableTie };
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
