// Karmada's AssignReplicas stage: divides the replicas among the chosen clusters, by strategy.
import { groupBy, sumOf } from '../../base/collections.ts';
import type { Candidate } from '../candidates.ts';
import { isSchedulingFailure, type SchedulingFailure } from '../failure.ts';
import { overflows, type ScheduleRequest } from '../request.ts';
import { tooLittleRoom, type Division } from './division.ts';
import { divideDynamically } from './dynamic-weight.ts';
import { divideStatically } from './static-weight.ts';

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
  const inTierOrder = chosen.toSorted((a, b) => a.tier - b.tier);
  for (const tier of groupBy(inTierOrder, (each) => each.tier).values()) {
    const room = sumOf(tier, ({ available }) => available);
    const replicas = Math.min(left, room);
    const division = divideAmong(tier, replicas, request);
    if (isSchedulingFailure(division)) return division;
    divisions.push(division);
    left -= replicas;
    if (left === 0) return divisions;
  }
  return tooLittleRoom(request.replicas - left, request.replicas);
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
      return divideStatically(clusters, replicas, request);
    case 'dynamic':
    case 'aggregated':
      return divideDynamically(clusters, replicas, request);
    case 'unsupported':
      return {
        reason: 'SchedulerError',
        message: "Karmada does not know the policy's replicaScheduling",
      };
  }
}
