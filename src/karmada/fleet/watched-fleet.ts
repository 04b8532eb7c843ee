// For `--watch`: a live fleet whose whole lists come from watches. Single objects are still asked for.
import { custom } from 'valibot';
import type { Warn } from '../../base/errors.ts';
import { isObject } from '../../base/json.ts';
import type { Meter } from '../../base/meter.ts';
import type { Connection } from '../../kube/api/connect.ts';
import { isForbiddenOrNotFound } from '../../kube/api/errors.ts';
import { Informer } from '../../kube/api/informer.ts';
import { pathOf } from '../../kube/api/paths.ts';
import { describeSelector, type SelectorRequirement } from '../../kube/labels.ts';
import type { KubeObject, Resource } from '../../kube/objects.ts';
import { LiveFleet } from './live-fleet.ts';

const ANY_OBJECT = custom<KubeObject>(isObject);

const isCurrent = ({ hasSynced, fault }: Informer<KubeObject>) => hasSynced && !fault;
const isRefused = ({ hasSynced, fault }: Informer<KubeObject>) =>
  !hasSynced && isForbiddenOrNotFound(fault?.failure);

export class WatchedFleet extends LiveFleet {
  private readonly signal: AbortSignal;
  private readonly informers = new Map<string, Informer<KubeObject>>();
  /** Set by a reader that asks for the same few label selections again and again. */
  watchesSelections = false;
  private changes = 0;
  private probe: Promise<unknown> | undefined;

  /** The watches last until the signal aborts. */
  constructor(connection: Connection, warn: Warn, signal: AbortSignal, meter?: Meter) {
    super(connection, warn, meter);
    this.signal = signal;
  }

  /** Changes whenever a list might. It is NaN, which equals nothing, while a watch is not following. */
  get revision(): number {
    const isFollowing = (informer: Informer<KubeObject>) =>
      isCurrent(informer) || isRefused(informer);
    return [...this.informers.values()].every(isFollowing)
      ? this.changes + this.informers.size
      : NaN;
  }

  /** While a watch is not following the server, as without the right to watch, the server is asked. */
  override async list(resource: Resource, namespace?: string, labels?: SelectorRequirement[]) {
    const informer =
      labels && !this.watchesSelections ? undefined : this.informerFor(resource, namespace, labels);
    // The watch goes on asking for what may not be listed.
    if (informer && isRefused(informer)) throw informer.fault?.failure;
    if (!informer || !isCurrent(informer)) return super.list(resource, namespace, labels);
    await this.requireAnswer();
    return [...informer.objects.values()];
  }

  /** A silent watch looks just like a quiet one, so one small request shows that the server is there. */
  requireAnswer(): Promise<unknown> {
    this.probe ??= this.client
      .call({ method: 'GET', path: '/version' }, "read the server's version")
      .finally(() => (this.probe = undefined));
    return this.probe;
  }

  private informerFor(
    resource: Resource,
    namespace?: string,
    labels?: SelectorRequirement[],
  ): Informer<KubeObject> {
    const labelSelector = describeSelector(labels);
    const scope = resource.namespaced ? namespace : undefined;
    const key = `${pathOf(resource, { namespace: scope })} ${labelSelector}`;
    const known = this.informers.get(key);
    if (known) return known;
    const informer = new Informer(this.client, {
      resource,
      namespace: scope,
      labelSelector,
      schema: ANY_OBJECT,
      onChange: () => (this.changes += 1),
    });
    this.informers.set(key, informer);
    void informer.run(this.signal);
    return informer;
  }
}
