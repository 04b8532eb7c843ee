// Karmada's SelectClusters stage: narrows the candidates to what the spread constraints allow.
import { sumOf } from '../../base/collections.ts';
import { count } from '../../base/text.ts';
import type { Placement } from '../../karmada/api/placement.ts';
import type { Candidate } from '../candidates.ts';
import type { SchedulingFailure } from '../failure.ts';
import type { ScheduleRequest } from '../request.ts';
import { selectByRegion, type Bounds, type Region } from './regions.ts';

export interface SpreadSelection {
  by: 'cluster' | 'region';
  chosen: Candidate[];
  /** By region: every region, and whether the search had to be cut short. */
  regions?: Region[];
  isPartial?: boolean;
}

/** Static weights skip selection, except where `weightPreference` is present and empty. */
export function spreads({
  placement,
  strategy,
}: Pick<ScheduleRequest, 'placement' | 'strategy'>): boolean {
  if (!placement.spreadConstraints?.length) return false;
  const preference = placement.replicaScheduling?.weightPreference;
  return (
    strategy !== 'static' || (preference !== undefined && !preference.staticWeightList?.length)
  );
}

export function boundsFor({ spreadConstraints }: Placement, field: string): Bounds | undefined {
  const constraint = spreadConstraints?.findLast(({ spreadByField }) => spreadByField === field);
  return constraint && { min: constraint.minGroups ?? 0, max: constraint.maxGroups ?? 0 };
}

const schedulerError = (message: string): SchedulingFailure => ({
  reason: 'SchedulerError',
  message,
});

export function selectClusters(
  candidates: Candidate[],
  request: ScheduleRequest,
): SpreadSelection | SchedulingFailure {
  const regions = boundsFor(request.placement, 'region');
  const clusters = boundsFor(request.placement, 'cluster');
  if (regions) {
    const selection = selectByRegion(candidates, request, regions, clusters ?? { min: 0, max: 0 });
    return typeof selection === 'string'
      ? schedulerError(selection)
      : { by: 'region', ...selection };
  }
  if (!clusters) return schedulerError('Karmada can spread only by cluster or by region');
  return selectByCluster(candidates, request, clusters);
}

function selectByCluster(candidates: Candidate[], request: ScheduleRequest, { min, max }: Bounds) {
  if (candidates.length < min) {
    return schedulerError(
      `the policy needs ${count(min, 'cluster')}, and only ${candidates.length} can be used`,
    );
  }
  if (max <= 0) {
    return schedulerError('the spread constraint has no maxGroups, which allows no cluster');
  }
  const chosen = candidates.slice(0, max);
  if (request.strategy === 'duplicated') return { by: 'cluster', chosen } as const;

  // While room is short, the last chosen cluster gives way to a roomier one that was left out.
  const isShort = () => sumOf(chosen, ({ available }) => available) < request.replicas;
  const spare = candidates.slice(max);
  for (const [position, weakest] of [...chosen.entries()].reverse()) {
    if (!isShort()) break;
    const roomiest = spare.reduce(
      (best, each) => (each.available > best.available ? each : best),
      weakest,
    );
    if (roomiest === weakest) continue;
    chosen[position] = roomiest;
    spare[spare.indexOf(roomiest)] = weakest;
  }
  if (!isShort()) return { by: 'cluster', chosen } as const;
  return schedulerError(
    `the best ${count(chosen.length, 'cluster')} cannot hold ${count(request.replicas, 'replica')}`,
  );
}
