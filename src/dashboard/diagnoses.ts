// The status of every workload, kept current in the background.
import { messageOf } from '../base/errors.ts';
import type { WorkloadStatus } from '../diagnosis/diagnose.ts';
import { following } from '../diagnosis/follow.ts';
import { StatusReader, type FleetStatus } from '../diagnosis/fleet-status.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import { WatchedFleet } from '../karmada/fleet/watched-fleet.ts';
import type { FleetWatches } from '../karmada/fleet/watches.ts';
import type { ObjectId } from '../propagation/object-map.ts';
import type { SchedulerModel } from '../scheduler/model.ts';

const PERIOD = 500;
/** After each reading it pauses this many times as long, so that keys stay responsive. */
const REST_FACTOR = 3;

export class Diagnoses {
  readonly fleet: Fleet;
  readonly signal: AbortSignal;
  fleetStatus: FleetStatus | undefined;
  /** Why the last reading failed. */
  failure: string | undefined;
  private byId = new Map<ObjectId, WorkloadStatus>();

  constructor({ fleet, namespace, signal }: FleetWatches, model: SchedulerModel) {
    this.fleet =
      fleet instanceof LiveFleet ? new WatchedFleet(fleet.connection, () => {}, signal) : fleet;
    this.signal = signal;
    const statusReader = new StatusReader({
      fleet: this.fleet,
      model,
      signal,
      isWatched: true,
      showsRoom: true,
    });
    // It ends only when the signal aborts.
    this.follow(following(this.fleet, statusReader, { named: [], kinds: [], namespace })).catch(
      () => {},
    );
  }

  get(id: ObjectId): WorkloadStatus | undefined {
    return this.byId.get(id);
  }

  private async follow(current: () => Promise<FleetStatus>): Promise<void> {
    const { clock } = this.fleet;
    for (;;) {
      const started = clock.monotonic();
      try {
        const fleetStatus = await current();
        if (fleetStatus !== this.fleetStatus) {
          this.byId = new Map(fleetStatus.statuses.map((each) => [each.facts.id, each]));
        }
        [this.fleetStatus, this.failure] = [fleetStatus, undefined];
      } catch (error) {
        this.failure = messageOf(error);
      }
      const rest = this.failure === undefined ? (clock.monotonic() - started) * REST_FACTOR : 0;
      await clock.sleep(Math.max(PERIOD, rest), this.signal);
    }
  }
}
