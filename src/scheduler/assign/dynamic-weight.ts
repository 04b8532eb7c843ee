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

function weighed(clusters: Candidate[], by: 'available' | 'allocatable' | 'assigned'): Weighted[] {
  return clusters.map((each) => ({ name: each.name, weight: asInt32(each[by]) }));
}

/** The clusters that hold the workload now, in the binding's order. */
function currentClusters(clusters: Candidate[], request: ScheduleRequest): Candidate[] {
  const order = [...request.current.keys()];
  return clusters
    .filter(({ isCurrent }) => isCurrent)
    .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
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
    const parties = weighed(currentClusters(clusters, request), 'assigned');
    return { mode: 'scaleDown', wanted: replicas, parties };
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
    const kept = replicas - wanted;
    return tooLittleRoom(room < 0 ? room : room + kept, replicas);
  }
  if (request.strategy === 'dynamic') return divideByWeight(mode, wanted, parties, request);

  const keeps = (name: string) => mode === 'scaleUp' && (request.current.get(name) ?? 0) > 0;
  const { packed, unstableTie } = pack(parties, wanted, keeps);
  return { ...divideByWeight(mode, wanted, packed, request), unstableTie };
}
