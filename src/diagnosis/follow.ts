// Keeps a fleet's status current. It is read again when a watch has seen a change, or it has grown old.
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { WatchedFleet } from '../karmada/fleet/watched-fleet.ts';
import type { Subjects } from './subjects.ts';
import type { FleetStatus, StatusReader } from './fleet-status.ts';

// No watch shows a new kind, a new release or the members' nodes.
const LIFETIME = 60_000;

/** A file never changes. */
export function following(
  fleet: Fleet,
  statusReader: StatusReader,
  subjects: Subjects,
): () => Promise<FleetStatus> {
  const revisionNow = () => (fleet instanceof WatchedFleet ? fleet.revision : 0);
  let last: { revision: number; fleetStatus: FleetStatus; at: number } | undefined;
  return async () => {
    const revision = revisionNow();
    const now = fleet.clock.monotonic();
    const isOld = fleet instanceof WatchedFleet && now - (last?.at ?? now) >= LIFETIME;
    if (last?.revision !== revision || isOld) {
      const fleetStatus = await statusReader.read(subjects);
      last = { revision, fleetStatus, at: fleet.clock.monotonic() };
    } else if (fleet instanceof WatchedFleet) {
      await fleet.requireAnswer();
    }
    return last.fleetStatus;
  };
}
