import type { Clock } from '../base/clock.ts';
import { Interrupted, messageOf } from '../base/errors.ts';
import type { Client } from '../kube/api/client.ts';
import { describeKey, type KubeObject, type Resource } from '../kube/objects.ts';
import { formatTimestamp } from '../kube/time.ts';
import type { Log } from './log.ts';

export interface Notice {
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

/** Logs a notice, and records it as an Event on its object. A standing warning is said seldom. */
export class Recorder {
  private readonly client: Client | undefined;
  private readonly component: string;
  private readonly log: Log;
  private readonly clock: Clock;
  private readonly saidAt = new Map<string, number>();

  /** Without a client, as in a dry run, it only logs. */
  constructor(client: Client | undefined, component: string, log: Log, clock: Clock) {
    this.client = client;
    this.component = component;
    this.log = log;
    this.clock = clock;
  }

  async recordOnce(object: KubeObject, notice: Notice): Promise<void> {
    const now = this.clock.now();
    for (const [said, at] of this.saidAt) {
      if (now - at < REPEAT_AFTER) break;
      this.saidAt.delete(said);
    }
    const identity = `${object.metadata.uid} ${notice.message}`;
    if (this.saidAt.has(identity)) return;
    this.saidAt.set(identity, now);
    await this.record(object, notice);
  }

  async record({ apiVersion, kind, metadata }: KubeObject, notice: Notice): Promise<void> {
    const { namespace, name, uid } = metadata;
    const level = notice.type === 'Normal' ? 'info' : 'warning';
    this.log(level, notice.message, { reason: notice.reason, object: describeKey(metadata) });
    const now = formatTimestamp(this.clock.now());
    const event = {
      metadata: {
        namespace: namespace ?? 'default',
        generateName: `${name.slice(0, 50).replace(/[.-]+$/, '')}-`,
      },
      involvedObject: { apiVersion, kind, namespace, name, uid },
      source: { component: this.component },
      ...notice,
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
