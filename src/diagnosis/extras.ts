// Reads what only a workload's full tree shows: its Events, and on request its pods.
import type { Failure } from '../base/errors.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { readEventsOf, type WorkloadEvent } from '../status/events.ts';
import { readPods, type PodSummary } from '../status/pods.ts';
import type { WorkloadStatus } from './diagnose.ts';

export interface Extras {
  events?: WorkloadEvent[];
  /** By cluster. */
  pods?: ReadonlyMap<string, PodSummary[] | Failure>;
}

/** A member that is down is not asked. */
export async function readExtras(
  fleet: Fleet,
  { workload, clusters }: WorkloadStatus,
  { withPods, signal }: { withPods: boolean; signal: AbortSignal },
): Promise<Extras> {
  const asked = withPods ? clusters.filter(({ state }) => state !== 'Unknown') : [];
  const [events, pods] = await Promise.all([
    readEventsOf(fleet, workload),
    Promise.all(
      asked.map(async ({ name }) => [name, await readPods(fleet, workload, name, signal)] as const),
    ),
  ]);
  return { events, pods: new Map(pods) };
}
