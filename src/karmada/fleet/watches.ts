// The one watch layer: caches that follow a server, or that hold one reading of a snapshot.
import { Failure } from '../../base/errors.ts';
import { Informer, type InformerOptions } from '../../kube/api/informer.ts';
import { describeKey, type KubeObject, type Resource } from '../../kube/objects.ts';
import { validate } from '../../kube/schema.ts';
import type { Fleet } from './fleet.ts';
import { LiveFleet } from './live-fleet.ts';

export type Cache<T extends KubeObject> = Pick<Informer<T>, 'objects' | 'malformed'>;

export type Watcher = <T extends KubeObject>(options: InformerOptions<T>) => Cache<T>;

export type WatchState = Pick<Informer<KubeObject>, 'hasSynced' | 'fault' | 'malformed'>;

/** Each watch starts at once, and lasts until the signal aborts. */
export class FleetWatches {
  readonly fleet: Fleet;
  /** Every namespace when absent. */
  readonly namespace: string | undefined;
  readonly signal: AbortSignal;
  private readonly states = new Map<Resource, WatchState>();

  constructor(fleet: Fleet, namespace: string | undefined, signal: AbortSignal) {
    this.fleet = fleet;
    this.namespace = namespace;
    this.signal = signal;
  }

  readonly watch: Watcher = <T extends KubeObject>(given: InformerOptions<T>) => {
    const options = { ...given, namespace: given.resource.namespaced ? this.namespace : undefined };
    const cache =
      this.fleet instanceof LiveFleet ? this.follow(this.fleet, options) : this.readOnce(options);
    this.states.set(options.resource, cache);
    return cache;
  };

  /** Undefined for a resource that is not watched. */
  stateOf(resource: Resource): WatchState | undefined {
    return this.states.get(resource);
  }

  allStates(): WatchState[] {
    return [...this.states.values()];
  }

  private follow<T extends KubeObject>({ client }: LiveFleet, options: InformerOptions<T>) {
    const informer = new Informer(client, options);
    void informer.run(this.signal);
    return informer;
  }

  private readOnce<T extends KubeObject>(options: InformerOptions<T>) {
    const { resource, schema, namespace, onChange } = options;
    const cache: Cache<T> & WatchState = {
      objects: new Map(),
      malformed: new Map(),
      hasSynced: false,
      fault: undefined,
    };
    void this.fleet.list(resource, namespace).then((objects) => {
      for (const object of objects) {
        const key = describeKey(object.metadata);
        const result = validate(schema, object);
        if (result instanceof Failure) cache.malformed.set(key, result);
        else cache.objects.set(key, result);
        onChange?.(key, cache.objects.get(key), undefined);
      }
      cache.hasSynced = true;
    });
    return cache;
  }
}
