// Karmada's DynamicWeight and Aggregated strategies, which weigh clusters by their room.
import { sumOf } from '../../base/collections.ts';
import type { Candidate } from '../candidates.ts';
import type { SchedulingFailure } from '../failure.ts';
import type { ScheduleRequest } from '../request.ts';
import { pack } from './aggregated.ts';
import { divideByWeight, tooLittleRoom, type Division } from './division.ts';
import type { Weighted } from '../../karmada/api/webster.ts';

interface DynamicProblem {
  mode: 'fresh' | 'scaleUp' | 'scaleDown';
  /** The replicas that are divided. */
  wanted: number;
  parties: Weighted[];
}

/** Karmada counts in 32 bits, so a larger number wraps round. */
const asInt32 = (value: number) => value | 0;

function weighed(clusters: Candidate[], by: 'available' | 'allocatable'): Weighted[] {
  return clusters.map((each) => ({ name: each.name, weight: asInt32(each[by]) }));
}

/** The clusters that share a smaller workload, weighed by what they hold, in the binding's order. */
function holders(clusters: Candidate[], { current, release }: ScheduleRequest): Weighted[] {
  const selected = new Set(clusters.map(({ name }) => name));
  return Array.from(current, ([name, weight]) => ({ name, weight })).filter(
    ({ name }) => release.shrinksUnselectedClusters || selected.has(name),
  );
}

/** A fresh scheduling starts over. A steady one shrinks in proportion, or adds only the shortfall. */
function problemFor(
  clusters: Candidate[],
  replicas: number,
  request: ScheduleRequest,
): DynamicProblem {
  if (request.isFresh) {
    return { mode: 'fresh', wanted: replicas, parties: weighed(clusters, 'available') };
  }
  const assigned = sumOf(clusters, (cluster) => cluster.assigned);
  if (assigned > replicas) {
    return { mode: 'scaleDown', wanted: replicas, parties: holders(clusters, request) };
  }
  const parties = weighed(clusters, 'allocatable');
  return { mode: 'scaleUp', wanted: replicas - assigned, parties };
}

export function divideDynamically(
  clusters: Candidate[],
  replicas: number,
  request: ScheduleRequest,
): Division | SchedulingFailure {
  const { mode, wanted, parties } = problemFor(clusters, replicas, request);
  const room = asInt32(sumOf(parties, ({ weight }) => weight));
  const isUnchanged = mode === 'scaleUp' && wanted === 0;
  if (room < wanted && !isUnchanged) {
    return tooLittleRoom(room < 0 ? room : room + replicas - wanted, replicas);
  }
  const kept = mode === 'scaleUp' ? request.current : undefined;
  if (request.strategy === 'dynamic') return divideByWeight(mode, wanted, parties, request, kept);

  const keptOn = (name: string) => kept?.get(name) ?? 0;
  const { packed, spare, unstableTie } = pack(parties, wanted, (name) => keptOn(name) > 0);
  const division = divideByWeight(mode, wanted, packed, request, kept);
  const untouched = spare
    .filter(({ name }) => keptOn(name) > 0)
    .map(({ name }) => ({ name, weight: 0, kept: keptOn(name), won: 0 }));
  return { ...division, shares: division.shares.concat(untouched), unstableTie };
}
