// Reads what only a workload's full tree shows: its Events, and on request its pods.
import { sumOf } from '../base/collections.ts';
import type { Failure } from '../base/errors.ts';
import { asInMember } from '../karmada/api/work.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { isUnanswered } from '../karmada/fleet/member.ts';
import { readEventsOf, type WorkloadEvent } from '../status/events.ts';
import { readPods, type PodSummary } from '../status/pods.ts';
import type { WorkloadStatus } from './diagnose.ts';
import type { DiagnosisContext } from './facts.ts';
import { inOrder, problem, stateOf } from './problem.ts';

export interface EventsAndPods {
  events?: WorkloadEvent[];
  /** By cluster. */
  pods?: ReadonlyMap<string, PodSummary[] | Failure>;
}

/** A member that is down is not asked. */
export async function readEventsAndPods(
  fleet: Fleet,
  { workload, clusters }: WorkloadStatus,
  { withPods, signal }: { withPods: boolean; signal: AbortSignal },
): Promise<EventsAndPods> {
  const up = clusters.filter(({ state, isUnreported }) => state !== 'Unknown' || isUnreported);
  const asked = withPods ? up : [];
  const [events, pods] = await Promise.all([
    readEventsOf(fleet, workload),
    Promise.all(
      asked.map(async ({ name, work }) => {
        const copy = asInMember(workload, work?.manifest);
        return [name, await readPods(fleet, copy, name, signal)] as const;
      }),
    ),
  ]);
  return { events, pods: new Map(pods) };
}

/** Karmada takes half a minute to notice that a member is down, and a request for pods may be first. */
export function withUnanswered(
  status: WorkloadStatus,
  { pods }: EventsAndPods,
  { pullModeClusters }: DiagnosisContext,
): WorkloadStatus {
  const silent = status.clusters.filter(
    ({ name, isLeaving }) =>
      !isLeaving && isUnanswered(pods?.get(name), pullModeClusters.has(name)),
  );
  if (silent.length === 0) return status;
  const found = silent.map(({ name: cluster }) => {
    const message = `${cluster} does not answer, although Karmada still calls it Ready`;
    return { ...problem('ClusterNotReady', 'apply', message), cluster };
  });
  const clusters = status.clusters.map((each) => {
    if (!silent.includes(each)) return each;
    const own = found.filter(({ cluster }) => cluster === each.name);
    const problems = inOrder([...own, ...each.problems]);
    return { ...each, state: stateOf(problems, false), ready: 0, isUnreported: false, problems };
  });
  const problems = inOrder([...found, ...status.problems]);
  const ready = status.ready - sumOf(silent, (each) => each.ready);
  return { ...status, state: stateOf(problems, false), ready, clusters, problems };
}
