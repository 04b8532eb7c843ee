// The binding that a template and its policy make.
import { bindingName, bindingResource, type Binding } from '../karmada/api/binding.ts';
import type { Policy } from '../karmada/api/policy.ts';
import { apiVersionOf, type KubeObject } from '../kube/objects.ts';
import { withClaim } from './claim.ts';
import { referenceTo } from './templates.ts';

/** What a template asks of the scheduler. */
export type Size = Pick<Binding['spec'], 'replicas' | 'replicaRequirements' | 'components'>;

export function sizeOf({ spec }: Binding): Size {
  const { replicas, replicaRequirements, components } = spec;
  return { replicas, replicaRequirements, components };
}

/** The binding, or a new one, pointing at this version of the template. */
export function bindingFor(template: KubeObject, binding?: Binding): Binding {
  const { namespace, name, uid, resourceVersion } = template.metadata;
  const resource = Object.assign(referenceTo(template), { uid, resourceVersion });
  if (binding) return { ...binding, spec: { ...binding.spec, resource } };
  const type = bindingResource(namespace !== undefined);
  return {
    apiVersion: apiVersionOf(type),
    kind: type.kind,
    metadata: { namespace, name: bindingName(template.kind, name) },
    spec: { resource },
  };
}

/** What a binding takes from its policy. */
export function settingsOf({ spec }: Policy | Binding) {
  const { placement = {}, schedulerName, conflictResolution, failover } = spec;
  const { dispatching, dispatchingOnClusters } = spec.suspension ?? {};
  const isSuspended = dispatching !== undefined || dispatchingOnClusters !== undefined;
  return {
    placement,
    schedulerName,
    conflictResolution,
    failover,
    propagateDeps: spec.propagateDeps || undefined,
    preserveResourcesOnDeletion: spec.preserveResourcesOnDeletion,
    suspension: isSuspended ? { dispatching, dispatchingOnClusters } : undefined,
  };
}

/** Targets, `requiredBy`, eviction tasks and suspended scheduling are kept. */
export function refresh(
  binding: Binding | undefined,
  template: KubeObject,
  policy: Policy,
  size: Size,
): Binding {
  const claimed = withClaim(bindingFor(template, binding), policy);
  const settings = settingsOf(policy);
  const scheduling = binding?.spec.suspension?.scheduling;
  const spec = {
    ...claimed.spec,
    ...settings,
    replicas: size.replicas || undefined,
    replicaRequirements: size.replicaRequirements,
    components: size.components,
    suspension: scheduling ? { ...settings.suspension, scheduling } : settings.suspension,
  };
  // Only what is in a namespace has dependencies.
  if (!template.metadata.namespace) spec.propagateDeps = undefined;
  return { ...claimed, spec };
}
