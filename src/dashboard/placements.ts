// The watched bindings and clusters behind the Workloads and Clusters tabs.
import type { Binding } from '../karmada/api/binding.ts';
import { CLUSTERS } from '../karmada/api/resources.ts';
import { BindingCache } from '../karmada/fleet/binding-cache.ts';
import type { FleetWatches } from '../karmada/fleet/watches.ts';
import { observationOf, type Observation } from '../moves/observation.ts';
import { watchClusterState, type ClusterState, isLeftOutOf } from '../scheduler/cluster-state.ts';
import type { SchedulerModel } from '../scheduler/model.ts';
import type { FleetNodes } from '../scheduler/nodes/member-nodes.ts';
import { noticeFor } from './notices.ts';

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

/** The bindings and clusters that the Workloads and Clusters tabs share. */
export class Placements {
  readonly watches: FleetWatches;
  readonly bindings: () => Binding[];
  readonly cache: BindingCache;
  private readonly watchedClusterState: () => ClusterState;
  private changes = 0;

  constructor(watches: FleetWatches, model: SchedulerModel, nodes: () => FleetNodes | undefined) {
    this.watches = watches;
    this.cache = new BindingCache(
      watches.watch,
      watches.namespace === undefined,
      () => (this.changes += 1),
    );
    const clusters = watchClusterState(watches.watch, model);
    this.watchedClusterState = memoized(
      () => [clusters(), nodes()],
      () => ({ ...clusters(), nodes: nodes() }),
    );
    this.bindings = memoized(
      () => [this.changes],
      () => this.cache.all(),
    );
  }

  /** Undefined until the clusters are known, and for a user or a file that has none to show. */
  clusterState(): ClusterState | undefined {
    if (noticeFor(this.watches, CLUSTERS) !== undefined) return undefined;
    const state = this.watchedClusterState();
    return isLeftOutOf(this.watches.fleet, state) ? undefined : state;
  }

  /** Works something out when it is asked for, and again only after the clusters have changed. */
  perClusterState<T>(compute: (clusterState: ClusterState) => T): () => T | undefined {
    return memoized(
      () => [this.clusterState()],
      () => {
        const clusterState = this.clusterState();
        return clusterState && compute(clusterState);
      },
    );
  }

  /** From the watches alone, so it has no Works and no details. */
  observe(binding: Binding): Observation {
    return observationOf(binding, this.cache, this.clusterState(), this.watches.fleet.serverTime());
  }
}
