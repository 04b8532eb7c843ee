// What is known of Kubernetes's own kinds without asking a server.
import { fieldAt, isObject, textAt, type JsonObject } from '../base/json.ts';
import { apiVersionOf, groupOf, type KubeObject, type Resource } from './objects.ts';

export type ObjectType = Pick<KubeObject, 'apiVersion' | 'kind'>;

/** `Deployment.apps`, and `Secret.` in the core group. It is the same for every version. */
export const groupKindOf = ({ apiVersion, kind }: ObjectType) => `${kind}.${groupOf(apiVersion)}`;

const BUILT_IN_GROUPS = new Set([
  '',
  'admissionregistration.k8s.io',
  'apps',
  'autoscaling',
  'batch',
  'discovery.k8s.io',
  'networking.k8s.io',
  'node.k8s.io',
  'policy',
  'rbac.authorization.k8s.io',
  'scheduling.k8s.io',
  'storage.k8s.io',
]);

/** Whether the server stores it as a typed structure, where a custom resource is kept as written. */
export const isBuiltIn = ({ apiVersion }: ObjectType) => BUILT_IN_GROUPS.has(groupOf(apiVersion));

const CLUSTER_SCOPED = new Set([
  'APIService',
  'CSIDriver',
  'CSINode',
  'CertificateSigningRequest',
  'CustomResourceDefinition',
  'DeviceClass',
  'FlowSchema',
  'GatewayClass',
  'IngressClass',
  'MutatingAdmissionPolicy',
  'MutatingAdmissionPolicyBinding',
  'MutatingWebhookConfiguration',
  'Namespace',
  'Node',
  'PersistentVolume',
  'PriorityClass',
  'PriorityLevelConfiguration',
  'Remedy',
  'ResourceInterpreterCustomization',
  'ResourceInterpreterWebhookConfiguration',
  'ResourceRegistry',
  'RuntimeClass',
  'ServiceCIDR',
  'StorageClass',
  'ValidatingAdmissionPolicy',
  'ValidatingAdmissionPolicyBinding',
  'ValidatingWebhookConfiguration',
  'VolumeAttachment',
  'VolumeAttributesClass',
  'WorkloadRebalancer',
]);

/** A guess, for a kind that neither discovery nor a CRD describes. */
export function seemsNamespaced({ kind }: ObjectType): boolean {
  return !CLUSTER_SCOPED.has(kind) && !kind.startsWith('Cluster');
}

const TEMPLATE = ['spec', 'template'];

const POD_TEMPLATE_PATHS = new Map([
  ['Pod.', []],
  ['ReplicationController.', TEMPLATE],
  ['DaemonSet.apps', TEMPLATE],
  ['Deployment.apps', TEMPLATE],
  ['ReplicaSet.apps', TEMPLATE],
  ['StatefulSet.apps', TEMPLATE],
  ['Job.batch', TEMPLATE],
  ['CronJob.batch', ['spec', 'jobTemplate', ...TEMPLATE]],
]);

/** Where an object of a built-in kind describes its pods. A Pod is its own template. */
export const podTemplatePathOf = (type: ObjectType) => POD_TEMPLATE_PATHS.get(groupKindOf(type));

export function podSpecOf(object: ObjectType): JsonObject | undefined {
  const path = podTemplatePathOf(object);
  const spec = path && fieldAt(object, ...path, 'spec');
  return isObject(spec) ? spec : undefined;
}

export const isSecret = (type: ObjectType) => groupKindOf(type) === 'Secret.';
export const isNamespace = (type: ObjectType) => groupKindOf(type) === 'Namespace.';
export const isDefinition = (type: ObjectType) =>
  type.kind === 'CustomResourceDefinition' && groupOf(type.apiVersion) === 'apiextensions.k8s.io';

/** Whether this is the CRD of the kind. */
export function defines(definition: object, { apiVersion, kind }: ObjectType): boolean {
  const isOfGroup = textAt(definition, 'spec', 'group') === groupOf(apiVersion);
  return isOfGroup && textAt(definition, 'spec', 'names', 'kind') === kind;
}

export function typeOf(resource: Resource): ObjectType {
  return { apiVersion: apiVersionOf(resource), kind: resource.kind };
}

export function isSameType(a: ObjectType, b: ObjectType): boolean {
  return a.kind === b.kind && a.apiVersion === b.apiVersion;
}

export function isOfKind(object: ObjectType, { group, kind }: Resource): boolean {
  return object.kind === kind && groupOf(object.apiVersion) === group;
}

const typesIn = (apiVersion: string, ...kinds: string[]) =>
  kinds.map((kind) => ({ apiVersion, kind }));

/** The kinds that people mean by a workload. */
export const WORKLOAD_TYPES: ObjectType[] = [
  ...typesIn('apps/v1', 'Deployment', 'StatefulSet', 'DaemonSet'),
  ...typesIn('batch/v1', 'Job', 'CronJob'),
];

/** The kinds that a pod can refer to. */
export const POD_DEPENDENCY_TYPES = typesIn(
  'v1',
  'ConfigMap',
  'Secret',
  'ServiceAccount',
  'PersistentVolumeClaim',
);

export const NAMESPACE_TYPE: ObjectType = { apiVersion: 'v1', kind: 'Namespace' };
