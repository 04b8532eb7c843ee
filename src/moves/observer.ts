// Observes many workloads at a time, from their bindings and their Works.
import type { Warn } from '../base/errors.ts';
import type { Binding } from '../karmada/api/binding.ts';
import type { KarmadaVersion } from '../karmada/api/version.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { readWorks } from '../karmada/fleet/works.ts';
import type { BindingIndex } from '../propagation/dependencies.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { observationOf, type Observation } from './observation.ts';

export interface ObserverOptions {
  fleet: Fleet;
  index: BindingIndex;
  /** A user who may not list Clusters has no cluster state to tell it. */
  karmadaVersion: KarmadaVersion;
  warn: Warn;
  signal: AbortSignal;
}

export function observationsOf(
  bindings: readonly Binding[],
  { fleet, index }: ObserverOptions,
  clusterState: ClusterState | undefined,
): Observation[] {
  const now = fleet.serverTime();
  return bindings.map((binding) => observationOf(binding, index, clusterState, now));
}

/** An absent Work means that a copy is gone, so a list that fails is an error here. */
export async function withWorks(
  fleet: Fleet,
  observations: readonly Observation[],
  clustersOf: (binding: Binding) => string[],
): Promise<Observation[]> {
  const requests = observations.map(({ binding }) => ({ binding, clusters: clustersOf(binding) }));
  const found = await readWorks(fleet, requests);
  return observations.map((observation, index) => {
    const clusters = requests[index]?.clusters ?? [];
    if (clusters.length === 0) return observation;
    const others = [...observation.works].filter(([cluster]) => !clusters.includes(cluster));
    return { ...observation, works: new Map([...others, ...(found[index] ?? [])]) };
  });
}
