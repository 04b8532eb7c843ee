// Records what a controller does to an object, in its log and as a Kubernetes Event.
import type { Clock } from '../base/clock.ts';
import { Interrupted, messageOf } from '../base/errors.ts';
import type { Client } from '../kube/api/client.ts';
import { describeKey, type KubeObject, type Resource } from '../kube/objects.ts';
import { formatTimestamp } from '../kube/time.ts';
import type { Log } from './log.ts';

export interface EventDetails {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

const EVENTS: Resource = {
  group: '',
  version: 'v1',
  kind: 'Event',
  plural: 'events',
  namespaced: true,
};
const REPEAT_AFTER = 30 * 60_000;

export class Recorder {
  private readonly client: Client | undefined;
  private readonly component: string;
  private readonly log: Log;
  private readonly clock: Clock;
  /** When `recordOnce` recorded each object's message, oldest first. */
  private readonly recordedAt = new Map<string, number>();

  /** Without a client, as in a dry run, it only logs. */
  constructor(client: Client | undefined, component: string, log: Log, clock: Clock) {
    this.client = client;
    this.component = component;
    this.log = log;
    this.clock = clock;
  }

  /** For a state that lasts: an object's message is repeated at most every 30 minutes. */
  async recordOnce(object: KubeObject, details: EventDetails): Promise<void> {
    const now = this.clock.now();
    for (const [oldKey, at] of this.recordedAt) {
      if (now - at < REPEAT_AFTER) break;
      this.recordedAt.delete(oldKey);
    }
    const key = `${object.metadata.uid} ${details.message}`;
    if (this.recordedAt.has(key)) return;
    this.recordedAt.set(key, now);
    await this.record(object, details);
  }

  async record({ apiVersion, kind, metadata }: KubeObject, details: EventDetails): Promise<void> {
    const { namespace, name, uid } = metadata;
    const level = details.type === 'Normal' ? 'info' : 'warning';
    this.log(level, details.message, { reason: details.reason, object: describeKey(metadata) });
    const now = formatTimestamp(this.clock.now());
    const event = {
      metadata: {
        namespace: namespace ?? 'default',
        generateName: `${name.slice(0, 50).replace(/[.-]+$/, '')}-`,
      },
      involvedObject: { apiVersion, kind, namespace, name, uid },
      source: { component: this.component },
      ...details,
      firstTimestamp: now,
      lastTimestamp: now,
      count: 1,
    };
    await this.client?.create(EVENTS, event).catch((error: unknown) => {
      if (error instanceof Interrupted) return;
      this.log('warning', `could not record an Event: ${messageOf(error)}`);
    });
  }
}
