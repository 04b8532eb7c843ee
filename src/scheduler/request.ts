// What a pass of the scheduler reads off a binding.
import { isWorkload, type Binding, type Target } from '../karmada/api/binding.ts';
import {
  strategyOf,
  type AffinityGroup,
  type Placement,
  type Strategy,
} from '../karmada/api/placement.ts';
import { sharesByName } from '../karmada/api/targets.ts';
import {
  resourceRequestOf,
  estimateReplicas,
  type ResourceRequest,
  type Estimate,
} from './estimate/capacity.ts';
import type { Member } from './members.ts';

const UNLIMITED = 2 ** 31 - 1;

/** What one pass of the scheduler starts from. */
export interface ScheduleRequest {
  binding: Binding;
  placement: Placement;
  strategy: Strategy;
  replicas: number;
  resourceRequest: ResourceRequest | undefined;
  /** False for what goes whole to each cluster: a non-workload, or one of several components. */
  hasShares: boolean;
  /** The present targets, in the binding's order. */
  current: Map<string, number>;
  isFresh: boolean;
  /** The one of `clusterAffinities` that is being tried. */
  group?: AffinityGroup;
}

export function requestFor(
  binding: Binding,
  placement: Placement,
  targets: Target[],
  isFresh: boolean,
): ScheduleRequest {
  const { replicas = 0, replicaRequirements, components = [] } = binding.spec;
  return {
    binding,
    placement,
    strategy: strategyOf(placement),
    replicas,
    resourceRequest: replicaRequirements && resourceRequestOf(replicaRequirements.resourceRequest),
    hasShares: (replicas > 0 || replicaRequirements !== undefined) && components.length <= 1,
    current: sharesByName(targets),
    isFresh,
  };
}

/** The scheduler does not estimate for a binding without replicas. */
export function maxAvailableReplicas(
  member: Member,
  { binding, replicas, resourceRequest }: ScheduleRequest,
): Estimate {
  if (replicas === 0 && !binding.spec.components?.length) return { replicas: UNLIMITED };
  return estimateReplicas(member.capacity, resourceRequest);
}

/** The affinities that admit a cluster, in tiers: the group, then its overflow groups. */
export function tiersOf({ placement, group, binding }: ScheduleRequest) {
  if (placement.clusterAffinity) return [placement.clusterAffinity];
  if (!group) return [{}];
  return [group, ...(isWorkload(binding) ? (group.overflowAffinities ?? []) : [])];
}

export function overflows(request: ScheduleRequest): boolean {
  return !request.placement.clusterAffinity && tiersOf(request).length > 1;
}
