// Whether a cluster can take the replicas of several workloads at once. The scheduler never asks this.
import { remembered } from '../../base/memo.ts';
import type { Binding } from '../../karmada/api/binding.ts';
import { formatQuantity, NANOS_PER_MILLI, NANOS_PER_UNIT } from '../../kube/quantity.ts';
import { resourceRequestOf, type Capacity, type ResourceRequest } from './capacity.ts';

/** The amount of each resource that some replicas add to a cluster, on balance. */
export type AddedResources = Map<string, number>;

export interface Shortage {
  resource: string;
  /** Quantities: what the load adds, and what is free. */
  added: string;
  free: string;
}

const POD_SLOT = { resource: 'pods', amount: 1, isCounted: false };

const withPodSlot = remembered((request: ResourceRequest) => [
  ...request.filter(({ resource }) => resource !== 'pods'),
  POD_SLOT,
]);

/** What one replica takes: its requests, and a pod slot. */
export function replicaCostOf({ spec }: Binding): ResourceRequest {
  const request = resourceRequestOf(spec.replicaRequirements?.resourceRequest);
  return withPodSlot(request);
}

/** A negative count takes replicas away. */
export function addReplicas(load: AddedResources, cost: ResourceRequest, replicas: number): void {
  for (const { resource, amount } of cost) {
    load.set(resource, (load.get(resource) ?? 0) + replicas * Number(amount));
  }
}

export function asQuantity(resource: string, amount: number): string {
  const nanos = BigInt(amount) * (resource === 'cpu' ? NANOS_PER_MILLI : NANOS_PER_UNIT);
  const isBytes = /memory|storage|hugepages/.test(resource);
  return formatQuantity({ nanos, format: isBytes ? 'binary' : 'decimal' });
}

/** The first resource that runs out, if one does. */
export function shortageOf(capacity: Capacity, load: AddedResources): Shortage | undefined {
  for (const [resource, added] of load) {
    const free = Math.max(Number(capacity.free.get(resource) ?? 0), 0);
    if (added <= free) continue;
    return { resource, added: asQuantity(resource, added), free: asQuantity(resource, free) };
  }
  return undefined;
}
