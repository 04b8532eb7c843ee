// Finds out whether Karmada's own autoscaler is on, by creating a FederatedHPA without a target.
// That autoscaler has no heartbeat, but it gives such an object a status in about 1.5 s.
import { catchFailure, Failure, type Warn } from '../../base/errors.ts';
import { fieldAt } from '../../base/json.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import type { Client } from '../../kube/api/client.ts';
import { isConflict, isNotFound } from '../../kube/api/errors.ts';
import { describeKey, type ObjectKey } from '../../kube/objects.ts';
import { CANARY } from '../inputs/collect.ts';

const POLL = 250;
const WAIT_FOR_STATUS = 5000;
const DELETE_TIME_LIMIT = 2000;

export async function isKarmadasAutoscalerOn(
  client: Client,
  lease: ObjectKey,
  signal: AbortSignal,
  warn: Warn,
): Promise<boolean> {
  const key = { namespace: lease.namespace, name: `${lease.name}-canary` };
  const isNew = await create(client, key, signal);
  const isAnswered = await isAnsweredInTime(client, key, signal, warn);
  if (isNew || !isAnswered) return isAnswered;
  // That canary was left by a leader that was killed, so its status may be old. Try a new one.
  await create(client, key, signal);
  return isAnsweredInTime(client, key, signal, warn);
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

/** Deletes the canary afterwards. */
async function isAnsweredInTime(client: Client, key: ObjectKey, signal: AbortSignal, warn: Warn) {
  try {
    for (let waited = 0; waited < WAIT_FOR_STATUS; waited += POLL) {
      await client.clock.sleep(POLL, signal);
      const value = await client.read(AUTOSCALERS, key, { signal });
      if (fieldAt(value, 'status', 'conditions')) return true;
    }
    return false;
  } finally {
    await remove(client, key, warn);
  }
}

/** Has a signal of its own, so that it goes ahead even when the controller is stopping. */
async function remove(client: Client, key: ObjectKey, warn: Warn): Promise<void> {
  const limit = {
    milliseconds: DELETE_TIME_LIMIT,
    signal: new AbortController().signal,
    exceeded: () => new Failure('the server does not answer'),
  };
  const failure = await catchFailure(
    client.clock.withTimeLimit(limit, (signal) => client.delete(AUTOSCALERS, key, { signal })),
  );
  if (failure && !isNotFound(failure)) {
    warn(`the canary FederatedHPA ${describeKey(key)} may be left behind: ${failure.message}`);
  }
}
