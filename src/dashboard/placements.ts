import { BindingCache } from '../karmada/fleet/binding-cache.ts';
import type { Binding } from '../karmada/api/binding.ts';
import { Dependencies } from '../propagation/dependencies.ts';
import type { Release } from '../karmada/api/version.ts';
import { CLUSTERS } from '../karmada/api/resources.ts';
import type { World } from '../scheduler/predict.ts';
import { watchWorld } from '../scheduler/cluster-state.ts';
import type { Feeds } from '../karmada/fleet/watches.ts';

/** Computes again only when one of the inputs is another object. */
export function memoized<T>(inputs: () => unknown[], compute: () => T): () => T {
  let last: { inputs: unknown[]; value: T } | undefined;
  return () => {
    const now = inputs();
    if (!last || now.some((input, index) => input !== last?.inputs[index])) {
      last = { inputs: now, value: compute() };
    }
    return last.value;
  };
}

/** The bindings and clusters that the Workloads and Clusters views share. */
export class Placements {
  readonly feeds: Feeds;
  readonly bindings: () => Binding[];
  readonly cache: BindingCache;
  private readonly anyWorld: () => World;
  private changes = 0;

  constructor(feeds: Feeds, release: Release) {
    this.feeds = feeds;
    this.cache = new BindingCache(
      feeds.watch,
      feeds.namespace === undefined,
      () => (this.changes += 1),
    );
    this.anyWorld = watchWorld(feeds.watch, release);
    this.bindings = memoized(
      () => [this.changes],
      () => this.cache.all(),
    );
  }

  /** Undefined until the clusters are known, and for a user who may not list them. */
  world(): World | undefined {
    return this.feeds.notice(CLUSTERS) === undefined ? this.anyWorld() : undefined;
  }

  dependenciesOf(key: string): Dependencies {
    return new Dependencies(this.cache.dependenciesOf(key));
  }
}
