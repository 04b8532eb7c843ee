// For `--watch`: a live fleet whose lists come from watches, so that reading it again costs nothing.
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

  /** The watches last until the signal aborts. */
  constructor(connection: Connection, warn: Warn, signal: AbortSignal) {
    super(connection, warn);
    this.signal = signal;
  }

  /** While a watch is not following the server, as without the right to watch, the server is asked. */
  override async list(resource: Resource, namespace?: string, labels?: SelectorRequirement[]) {
    const informer = labels ? undefined : this.informerFor(resource, namespace);
    const isCurrent = informer?.hasSynced && !informer.fault;
    return isCurrent ? [...informer.objects.values()] : super.list(resource, namespace, labels);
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
