// Karmada's own autoscaler has no heartbeat, and its old Events prove nothing. But while it is on,
// it gives even a FederatedHPA without a target a status, within about a second and a half.
import { fieldAt } from '../../base/json.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import type { Client } from '../../kube/api/client.ts';
import { isConflict } from '../../kube/api/errors.ts';
import type { ObjectKey } from '../../kube/objects.ts';
import { CANARY } from '../inputs/collect.ts';

const POLL = 250;
const PATIENCE = 5000;

export async function isKarmadasAutoscalerOn(
  client: Client,
  lease: ObjectKey,
  signal: AbortSignal,
): Promise<boolean> {
  const key = { namespace: lease.namespace, name: `${lease.name}-canary` };
  const isNew = await create(client, key, signal);
  const isAnswered = await isAnsweredInTime(client, key, signal);
  if (isNew || !isAnswered) return isAnswered;
  // A killed leader left that one, and its status may be old.
  await create(client, key, signal);
  return isAnsweredInTime(client, key, signal);
}

/** False if there is one already. */
async function create(client: Client, key: ObjectKey, signal: AbortSignal): Promise<boolean> {
  const canary = {
    metadata: { ...key, labels: { [CANARY]: 'true' } },
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: key.name },
      maxReplicas: 1,
    },
  };
  try {
    await client.create(AUTOSCALERS, canary, { signal });
    return true;
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}

/** Deletes the canary afterwards, even when the controller is stopping. */
async function isAnsweredInTime(client: Client, key: ObjectKey, signal: AbortSignal) {
  try {
    for (let waited = 0; waited < PATIENCE; waited += POLL) {
      await client.clock.sleep(POLL, signal);
      const value = await client.read(AUTOSCALERS, key, { signal });
      if (fieldAt(value, 'status', 'conditions')) return true;
    }
    return false;
  } finally {
    await client.delete(AUTOSCALERS, key, { signal: AbortSignal.timeout(2000) }).catch(() => {});
  }
}
