// A FederatedHPA without a target. Karmada's autoscaler has no heartbeat, but it gives such an
// object a status when its turn comes.
import { catchFailure, Failure, type Warn } from '../../base/errors.ts';
import { fieldAt } from '../../base/json.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import type { Client } from '../../kube/api/client.ts';
import { isNotFound } from '../../kube/api/errors.ts';
import { describeKey, type KubeObject, type ObjectKey } from '../../kube/objects.ts';
import { CANARY } from '../inputs/collect.ts';

const DELETE_TIME_LIMIT = 2000;
// A creationTimestamp is rounded down to a second.
const ROUNDING = 1000;

export class Canary {
  private readonly client: Client;
  private readonly key: ObjectKey;
  private readonly warn: Warn;
  private mayExist = false;
  private known: { uid?: string; createdAt: number } | undefined;

  constructor(client: Client, lease: ObjectKey, warn: Warn) {
    this.client = client;
    this.key = { namespace: lease.namespace, name: `${lease.name}-canary` };
    this.warn = warn;
  }

  /** For how long it has had no status, or undefined once it has one. Creates it if it is missing. */
  async silence(signal: AbortSignal): Promise<number | undefined> {
    const { client, key } = this;
    const found = await client.find<KubeObject>(AUTOSCALERS, key, { signal });
    this.mayExist = true;
    if (found?.metadata.deletionTimestamp) {
      // Its status may be from long ago, and no new canary can take its name.
      throw new Failure(`a finalizer keeps the canary FederatedHPA ${describeKey(key)}; remove it`);
    }
    if (found && fieldAt(found, 'status', 'conditions')) return undefined;

    const { metadata } = found ?? (await this.create(signal));
    if (!this.known || this.known.uid !== metadata.uid) {
      // One that a killed leader left has been silent for all of its life.
      const age = found ? this.ageOf(found) : 0;
      this.known = { uid: metadata.uid, createdAt: client.clock.monotonic() - age };
    }
    return client.clock.monotonic() - this.known.createdAt;
  }

  /** Has a signal of its own, so that it goes ahead even when the controller is stopping. */
  async remove(): Promise<void> {
    if (!this.mayExist) return;
    const { client, key } = this;
    const limit = {
      milliseconds: DELETE_TIME_LIMIT,
      signal: new AbortController().signal,
      exceeded: () => new Failure('the server does not answer'),
    };
    const failure = await catchFailure(
      client.clock.withTimeLimit(limit, (signal) => client.delete(AUTOSCALERS, key, { signal })),
    );
    this.mayExist = failure instanceof Failure && !isNotFound(failure);
    if (failure && this.mayExist) {
      const canary = `the canary FederatedHPA ${describeKey(key)}`;
      this.warn(`${canary} may be left behind: ${failure.message}`);
    }
  }

  private create(signal: AbortSignal): Promise<KubeObject> {
    const canary = {
      metadata: { ...this.key, labels: { [CANARY]: 'true' } },
      spec: {
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: this.key.name },
        maxReplicas: 1,
      },
    };
    return this.client.create(AUTOSCALERS, canary, { signal });
  }

  private ageOf({ metadata }: KubeObject): number {
    const age = this.client.serverTime() - Date.parse(metadata.creationTimestamp ?? '') - ROUNDING;
    return age > 0 ? age : 0;
  }
}
