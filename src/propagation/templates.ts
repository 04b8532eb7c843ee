// Templates: the objects of a control plane that Karmada may propagate.
import type { Workload } from '../karmada/api/binding.ts';
import { groupKindOf, isNamespace, type ObjectType } from '../kube/kinds.ts';
import { groupOf, type KubeObject, type RawObject } from '../kube/objects.ts';

export type Template = RawObject;

const RESERVED_NAMESPACE = /^(karmada-system|karmada-cluster|karmada-es-.*|kube-.*)$/;
const SKIPPED_GROUP = /^((?!search\.)[a-z]+\.karmada\.io|events\.k8s\.io|coordination\.k8s\.io)$/;

export const isReservedNamespace = (namespace = '') => RESERVED_NAMESPACE.test(namespace);

export function referenceTo({ apiVersion, kind, metadata }: KubeObject): Workload {
  return { apiVersion, kind, namespace: metadata.namespace, name: metadata.name };
}

export function isTemplateKind(type: ObjectType): boolean {
  return !SKIPPED_GROUP.test(groupOf(type.apiVersion)) && groupKindOf(type) !== 'Event.';
}

/** Why no policy can propagate the object, if none can. Karmada's default flags are assumed. */
export function whyNeverPropagated(object: KubeObject): string | undefined {
  const { namespace = '', labels } = object.metadata;
  if (!isTemplateKind(object)) return `Karmada does not propagate the kind ${object.kind}`;
  if (isReservedNamespace(namespace)) return `Karmada skips the namespace ${namespace}`;
  const owner = labels?.['resourcetemplate.karmada.io/claimed-by'];
  return owner && `it is labelled as claimed by ${owner}`;
}

/** Most Namespaces go to every cluster, with no policy or binding. */
export function reachesEveryCluster(object: KubeObject): boolean {
  const { name, labels } = object.metadata;
  const optsOut = labels?.['namespace.karmada.io/skip-auto-propagation']?.toLowerCase() === 'true';
  return isNamespace(object) && name !== 'default' && !isReservedNamespace(name) && !optsOut;
}
