import type { Json } from '../json.ts';
import { describeKey, findCondition } from '../kube/objects.ts';
import type { Condition, KubeObject, Resource } from '../kube/objects.ts';
import { CLUSTER_RESOURCE_BINDINGS, RESOURCE_BINDINGS } from './resources.ts';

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

export interface BindingSpec {
  resource: Workload & { uid?: string };
  replicas?: number;
  clusters?: Target[];
  placement?: Json;
  requiredBy?: { namespace?: string; name: string; clusters?: Target[] }[];
  rescheduleTriggeredAt?: string;
  suspension?: { scheduling?: boolean };
}

export interface BindingStatus {
  schedulerObservedGeneration?: number;
  lastScheduledTime?: string;
  conditions?: Condition[];
}

/** A ResourceBinding or a ClusterResourceBinding. */
export interface Binding extends KubeObject {
  spec: BindingSpec;
  status?: BindingStatus;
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

/** Whether the scheduler has succeeded with the binding as it now stands. */
export function isObserved({ metadata, status }: Binding): boolean {
  return status?.schedulerObservedGeneration === metadata.generation;
}

/** The scheduler's last complaint. It carries no generation, so it may be an old one. */
export function schedulingFailure({ status }: Binding): Condition | undefined {
  const scheduled = findCondition(status?.conditions, 'Scheduled');
  return scheduled?.status === 'False' ? scheduled : undefined;
}
