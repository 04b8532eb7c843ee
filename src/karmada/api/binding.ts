// What can be read off a ResourceBinding or a ClusterResourceBinding.
import {
  describeKey,
  findCondition,
  type Condition,
  type KubeObject,
  type Resource,
} from '../../kube/objects.ts';
import type { Binding, EvictionTask } from './binding-schema.ts';
import { strategyOf, type AffinityGroup } from './placement.ts';
import { CLUSTER_RESOURCE_BINDINGS, RESOURCE_BINDINGS } from './resources.ts';

export type { Binding };

/** The annotation in which Karmada lists what a workload depends on. */
export const DEPENDENCIES_ANNOTATION = 'resourcebinding.karmada.io/dependencies';

export interface Workload {
  apiVersion: string;
  kind: string;
  namespace?: string;
  name: string;
}

/** A cluster and its share. What has no replicas has no count. */
export interface Target {
  name: string;
  replicas?: number;
}

export function bindingName(kind: string, name: string): string {
  return `${name}-${kind}`.toLowerCase().replaceAll(':', '.');
}

export function bindingResource(isNamespaced: boolean): Resource {
  return isNamespaced ? RESOURCE_BINDINGS : CLUSTER_RESOURCE_BINDINGS;
}

export function resourceOf(binding: Binding): Resource {
  return bindingResource(binding.kind === RESOURCE_BINDINGS.kind);
}

export function workloadOf({ spec }: Binding): Workload {
  const { apiVersion, kind, namespace, name } = spec.resource;
  return { apiVersion, kind, namespace, name };
}

/** `Deployment shop/web`. */
export function describeWorkload(workload: Omit<Workload, 'apiVersion'>): string {
  return `${workload.kind} ${describeKey(workload)}`;
}

export function describeWorkloadOf({ spec }: Binding): string {
  return describeWorkload(spec.resource);
}

/** Whether the scheduler has succeeded with the binding as it now stands. */
export function isObserved({ metadata, status }: Binding): boolean {
  return status?.schedulerObservedGeneration === metadata.generation;
}

/** The scheduler's last complaint. It carries no generation, so it may be an old one. */
export function failedScheduledCondition({ status }: Binding): Condition | undefined {
  const scheduled = findCondition(status?.conditions, 'Scheduled');
  return scheduled?.status === 'False' ? scheduled : undefined;
}

/** Unique among bindings of both scopes. */
export function keyOf({ metadata }: Binding): string {
  return describeKey(metadata);
}

/** Whether it has anything to run, unlike a ConfigMap or a Role. */
export function isWorkload({ spec }: Binding): boolean {
  return Boolean(spec.replicas || spec.replicaRequirements || spec.components?.length);
}

export function placedClusters({ spec }: Binding): string[] {
  return (spec.clusters ?? []).map(({ name }) => name);
}

export function isPlacedOn({ spec }: Binding, cluster: string): boolean {
  return spec.clusters?.some(({ name }) => name === cluster) ?? false;
}

export interface PolicyReference {
  kind: 'PropagationPolicy' | 'ClusterPropagationPolicy';
  namespace?: string;
  name: string;
}

export function policyOf({ metadata }: KubeObject): PolicyReference | undefined {
  // Before v1.8 these were labels.
  const mark = (key: string) => metadata.annotations?.[key] ?? metadata.labels?.[key];
  const name = mark('propagationpolicy.karmada.io/name');
  const namespace = mark('propagationpolicy.karmada.io/namespace') ?? metadata.namespace;
  if (name) return { kind: 'PropagationPolicy', namespace, name };
  const clusterWide = mark('clusterpropagationpolicy.karmada.io/name');
  return clusterWide ? { kind: 'ClusterPropagationPolicy', name: clusterWide } : undefined;
}

/** The reason and message of a failed Scheduled condition. */
export function schedulerSays(binding: Binding): string | undefined {
  const failure = failedScheduledCondition(binding);
  return failure && [failure.reason, failure.message].filter(Boolean).join(': ');
}

/** Whether an eviction task's producer is Karmada's own application failover. */
export function isBuiltInFailover(producer = ''): boolean {
  return producer.endsWith('resource-binding-application-failover-controller');
}

/** Whether its replicas are shared out, and not repeated in each cluster. */
export function isDivided(binding: Binding): boolean {
  const { placement } = binding.spec;
  return placement !== undefined && isWorkload(binding) && strategyOf(placement) !== 'duplicated';
}

export function tasksOf({ spec }: Binding): EvictionTask[] {
  return spec.gracefulEvictionTasks ?? [];
}

export function taskFor(binding: Binding, cluster: string): EvictionTask | undefined {
  return tasksOf(binding).find(({ fromCluster }) => fromCluster === cluster);
}

/** The affinity group at which the scheduler resumes. */
export function observedGroup({ status }: Binding): string | undefined {
  return status?.schedulerObservingAffinityName;
}

/** The affinity groups before the one at which the scheduler resumes. */
export function earlierGroups(binding: Binding): AffinityGroup[] {
  const groups = binding.spec.placement?.clusterAffinities ?? [];
  const inUse = groups.findIndex(({ affinityName }) => affinityName === observedGroup(binding));
  return groups.slice(0, Math.max(inUse, 0));
}

export const isOnLaterGroup = (binding: Binding) => earlierGroups(binding).length > 0;

/** Whether dispatching there is suspended, by the user's setting or by a hold. */
export function isSuspendedOn({ spec }: Binding, cluster: string): boolean {
  const { dispatching, dispatchingOnClusters } = spec.suspension ?? {};
  return Boolean(dispatching || dispatchingOnClusters?.clusterNames?.includes(cluster));
}
