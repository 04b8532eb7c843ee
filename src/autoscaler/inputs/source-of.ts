// Chooses the source of an autoscaler's inputs that goes with a fleet.
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { SnapshotFleet } from '../../karmada/fleet/snapshot/snapshot-fleet.ts';
import { LiveSource } from './live-source.ts';
import type { MetricsSource } from './metrics-source.ts';
import { SnapshotSource } from './snapshot-source.ts';

export function sourceOf(fleet: Fleet, signal: AbortSignal): MetricsSource {
  if (fleet instanceof LiveFleet) return new LiveSource(fleet, signal);
  if (fleet instanceof SnapshotFleet) return new SnapshotSource(fleet);
  throw new Error('a fleet is either live or a snapshot');
}
