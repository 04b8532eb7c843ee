// Karmada's own autoscaler has no heartbeat, and its old Events prove nothing. But while it is on,
// it gives even a FederatedHPA without a target a status, within about a second and a half.
import { fieldAt } from '../json.ts';
import { AUTOSCALERS } from '../karmada/resources.ts';
import type { Client } from '../kube/api/client.ts';
import { isConflict } from '../kube/api/errors.ts';
import { sleep } from '../kube/time.ts';
import { CANARY } from './survey.ts';

const POLL = 250;
const PATIENCE = 5000;

export async function isKarmadasAutoscalerOn(
  client: Client,
  namespace: string,
  leaseName: string,
  signal: AbortSignal,
) {
  const key = { namespace, name: `${leaseName}-canary` };
  const canary = {
    metadata: { ...key, labels: { [CANARY]: 'true' } },
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: key.name },
      maxReplicas: 1,
    },
  };
  await client.create(AUTOSCALERS, canary, { signal }).catch(async (error: unknown) => {
    if (!isConflict(error)) throw error;
    // A killed leader left one, whose status may be old.
    await client.delete(AUTOSCALERS, key, { signal });
    await client.create(AUTOSCALERS, canary, { signal });
  });
  try {
    for (let waited = 0; waited < PATIENCE; waited += POLL) {
      await sleep(POLL, signal);
      const { value } = await client.read(AUTOSCALERS, key, { signal });
      if (fieldAt(value, 'status', 'conditions')) return true;
    }
    return false;
  } finally {
    await client.delete(AUTOSCALERS, key, { signal: AbortSignal.timeout(2000) }).catch(() => {});
  }
}
