// Whether a failover controller is running, as its Lease shows.
import { catchFailure, Failure } from '../../base/errors.ts';
import { fieldAt, textAt } from '../../base/json.ts';
import { LEASES } from '../../controller/lease.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { isForbidden } from '../../kube/api/errors.ts';
import { describeKey, type KubeObject, type ObjectKey } from '../../kube/objects.ts';

export const CONTROLLER_NAME = 'kubectl-karmada-failover';

export type ControllerStatus =
  { state: 'Running' | 'NotRunning' } | { state: 'Unknown'; reason: string };

// The server's time is known only to the second.
const LEEWAY = 2000;

function isHeld(lease: KubeObject | undefined, now: number): boolean {
  const renewedAt = Date.parse(textAt(lease, 'spec', 'renewTime') ?? '');
  const duration = Number(fieldAt(lease, 'spec', 'leaseDurationSeconds')) * 1000;
  return Boolean(textAt(lease, 'spec', 'holderIdentity')) && now < renewedAt + duration + LEEWAY;
}

export async function readControllerStatus(
  fleet: Fleet,
  key: ObjectKey,
): Promise<ControllerStatus> {
  if (!(fleet instanceof LiveFleet)) return { state: 'Unknown', reason: 'a file does not show it' };
  const lease = await catchFailure(fleet.find(LEASES, key));
  if (lease instanceof Failure) {
    const forbidden = `that needs permission to get the Lease ${describeKey(key)}`;
    return { state: 'Unknown', reason: isForbidden(lease) ? forbidden : lease.message };
  }
  return { state: isHeld(lease, fleet.serverTime()) ? 'Running' : 'NotRunning' };
}
