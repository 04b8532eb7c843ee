// What a pass of the scheduler reads off a binding.
import { remembered } from '../base/memo.ts';
import { isWorkload, type Binding, type Target } from '../karmada/api/binding.ts';
import {
  strategyOf,
  type AffinityGroup,
  type Placement,
  type Strategy,
} from '../karmada/api/placement.ts';
import type { Release } from '../karmada/api/releases.ts';
import { sharesByName } from '../karmada/api/targets.ts';
import { releasesOf } from '../karmada/api/version.ts';
import { resourceRequestOf, type ResourceRequest } from './estimate/capacity.ts';
import type { SchedulerModel } from './model.ts';

/** A model, narrowed to one of the releases that it may be. */
export interface Scheduler {
  model: SchedulerModel;
  release: Release;
}

/** For questions on which one release's word will do. */
export function oldestScheduler(model: SchedulerModel): Scheduler {
  return { model, release: releasesOf(model.karmadaVersion)[0] };
}

export function countsAsWorkload(binding: Binding, release: Release): boolean {
  return release.needsReplicasToBeWorkload ? Boolean(binding.spec.replicas) : isWorkload(binding);
}

/** What one pass of the scheduler starts from. */
export interface ScheduleRequest extends Scheduler {
  binding: Binding;
  placement: Placement;
  strategy: Strategy;
  replicas: number;
  resourceRequest: ResourceRequest | undefined;
  /** The same only for requests whose `resourceRequest` is. */
  resourceKey: string;
  /** False for what goes whole to each cluster: a non-workload, or one of several components. */
  hasShares: boolean;
  /** The present targets, in the binding's order. */
  current: Map<string, number>;
  isFresh: boolean;
  /** The one of `clusterAffinities` that is being tried. */
  group?: AffinityGroup;
}

const keyFor = remembered((request: ResourceRequest) =>
  JSON.stringify(request.map(({ resource, amount }) => [resource, String(amount)])),
);

export function requestFor(
  binding: Binding,
  placement: Placement,
  targets: Target[],
  isFresh: boolean,
  { model, release }: Scheduler,
): ScheduleRequest {
  const { replicas = 0, replicaRequirements, components = [] } = binding.spec;
  const isSingle = (replicas > 0 || replicaRequirements !== undefined) && components.length <= 1;
  const resourceRequest =
    replicaRequirements && resourceRequestOf(replicaRequirements.resourceRequest);
  return {
    model,
    release,
    binding,
    placement,
    strategy: strategyOf(placement),
    replicas,
    resourceRequest,
    resourceKey: resourceRequest ? keyFor(resourceRequest) : 'none',
    hasShares: release.needsReplicasToBeWorkload ? replicas > 0 : isSingle,
    current: sharesByName(targets),
    isFresh,
    group: undefined,
  };
}

/** The affinities that admit a cluster, in tiers: the group, then its overflow groups. */
export function tiersOf({ placement, group, binding, release }: ScheduleRequest) {
  if (placement.clusterAffinity) return [placement.clusterAffinity];
  if (!group) return [{}];
  const mayOverflow = release.hasOverflowAffinities && isWorkload(binding);
  return [group, ...(mayOverflow ? (group.overflowAffinities ?? []) : [])];
}

export function overflows(request: ScheduleRequest): boolean {
  return !request.placement.clusterAffinity && tiersOf(request).length > 1;
}
