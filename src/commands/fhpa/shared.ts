import { ALGORITHMS } from '../../autoscaler/calculator/defects.ts';
import { LiveSource } from '../../autoscaler/inputs/live-source.ts';
import { SnapshotSource } from '../../autoscaler/inputs/snapshot-source.ts';
import type { MetricsSource } from '../../autoscaler/inputs/metrics-source.ts';
import { flag } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { SnapshotFleet } from '../../karmada/fleet/snapshot/snapshot-fleet.ts';

export const algorithmFlag = flag.choice(
  {
    describe:
      "Karmada's arithmetic, or the same with its defects mended. Default: what `fhpa run` recorded, or karmada.",
  },
  ALGORITHMS,
);

export function sourceOf(fleet: Fleet, signal: AbortSignal): MetricsSource {
  return fleet instanceof LiveFleet
    ? new LiveSource(fleet, signal)
    : new SnapshotSource(fleet as SnapshotFleet);
}

export async function openSource(
  snapshot: readonly string[],
  session: Session,
): Promise<MetricsSource> {
  return sourceOf(await session.fleet(snapshot), session.host.signal);
}
