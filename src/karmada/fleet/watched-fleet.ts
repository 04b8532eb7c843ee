// For `--watch`: a live fleet whose whole lists come from watches. Single objects are still asked for.
import { custom } from 'valibot';
import type { Warn } from '../../base/errors.ts';
import { isObject } from '../../base/json.ts';
import type { Connection } from '../../kube/api/connect.ts';
import { Informer } from '../../kube/api/informer.ts';
import { pathOf } from '../../kube/api/paths.ts';
import type { SelectorRequirement } from '../../kube/labels.ts';
import type { KubeObject, Resource } from '../../kube/objects.ts';
import { LiveFleet } from './live-fleet.ts';
const ANY_OBJECT = custom<KubeObject>(isObject);

export class WatchedFleet extends LiveFleet {
  private readonly signal: AbortSignal;
  private readonly informers = new Map<string, Informer<KubeObject>>();
  private probe: Promise<unknown> | undefined;

  /** The watches last until the signal aborts. */
  constructor(connection: Connection, warn: Warn, signal: AbortSignal) {
    super(connection, warn);
    this.signal = signal;
  }

  /** While a watch is not following the server, as without the right to watch, the server is asked. */
  override async list(resource: Resource, namespace?: string, labels?: SelectorRequirement[]) {
    const informer = labels ? undefined : this.informerFor(resource, namespace);
    const isCurrent = informer?.hasSynced && !informer.fault;
    if (!isCurrent) return super.list(resource, namespace, labels);
    await this.requireAnswer();
    return [...informer.objects.values()];
  }

  /** A silent watch looks just like a quiet one, so one small request shows that the server is there. */
  private requireAnswer(): Promise<unknown> {
    this.probe ??= this.client
      .call({ method: 'GET', path: '/version' }, "read the server's version")
      .finally(() => (this.probe = undefined));
    return this.probe;
  }

  private informerFor(resource: Resource, namespace: string | undefined): Informer<KubeObject> {
    const key = pathOf(resource, { namespace });
    const known = this.informers.get(key);
    if (known) return known;
    const informer = new Informer(this.client, { resource, namespace, schema: ANY_OBJECT });
    this.informers.set(key, informer);
    void informer.run(this.signal);
    return informer;
  }
}
