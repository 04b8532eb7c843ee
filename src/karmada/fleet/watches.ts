// The screen's data: watches of a server, or one reading of a snapshot.
import { Failure, catchFailure } from '../../base/errors.ts';
import type { Watcher } from './binding-cache.ts';
import { listAs, type Fleet } from './fleet.ts';
import { LiveFleet } from './live-fleet.ts';
import { isRefusal } from '../../kube/api/errors.ts';
import { Informer, type InformerOptions } from '../../kube/api/informer.ts';
import { formatAge } from '../../kube/duration.ts';
import { describeKey, type KubeObject, type Resource } from '../../kube/objects.ts';

type WatchState = Pick<Informer<KubeObject>, 'hasSynced' | 'fault'>;

export class FleetWatches {
  readonly fleet: Fleet;
  readonly namespace: string | undefined;
  readonly signal: AbortSignal;
  private readonly watches = new Map<Resource, WatchState>();
  private malformed: string | undefined;

  constructor(fleet: Fleet, namespace: string | undefined, signal: AbortSignal) {
    this.fleet = fleet;
    this.namespace = namespace;
    this.signal = signal;
  }

  readonly watch: Watcher = <T extends KubeObject>(given: InformerOptions<T>) => {
    const options = { ...given, namespace: given.resource.namespaced ? this.namespace : undefined };
    if (!(this.fleet instanceof LiveFleet)) return this.readOnce(options);
    const onFailure = (failure: Failure) => {
      if (informer.fault?.failure !== failure) this.malformed = failure.message;
    };
    const informer: Informer<T> = new Informer(this.fleet.client, { ...options, onFailure });
    this.watches.set(options.resource, informer);
    void informer.run(this.signal);
    return informer;
  };

  /** Why there is nothing to show of a resource yet. */
  notice(resource: Resource): string | undefined {
    const state = this.watches.get(resource);
    return state?.hasSynced ? undefined : (state?.fault?.failure.message ?? 'Loading…');
  }

  alarm(now: number): string | undefined {
    const faults = [...this.watches.values()].flatMap(({ hasSynced, fault }) =>
      fault && (hasSynced || !isRefusal(fault.failure)) ? [fault] : [],
    );
    const [oldest] = faults.sort((a, b) => a.since - b.since);
    return oldest
      ? `Reconnecting; the data is ${formatAge(now - oldest.since)} old: ${oldest.failure.message}`
      : this.malformed;
  }

  private readOnce<T extends KubeObject>({
    resource,
    schema,
    namespace,
    onChange,
  }: InformerOptions<T>) {
    const objects = new Map<string, T>();
    const state: WatchState = { hasSynced: false, fault: undefined };
    this.watches.set(resource, state);
    void catchFailure(listAs(schema, this.fleet, resource, namespace)).then((listed) => {
      if (listed instanceof Failure) {
        return void (state.fault = { failure: listed, since: this.fleet.clock.now() });
      }
      for (const object of listed.objects) {
        objects.set(describeKey(object.metadata), object);
        onChange?.(describeKey(object.metadata), object, undefined);
      }
      this.malformed ??= listed.failures[0]?.message;
      state.hasSynced = true;
    });
    return { objects };
  }
}
