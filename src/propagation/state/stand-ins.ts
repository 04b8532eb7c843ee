// What a binding tells of a template, a policy or a Work that cannot be read.
import { isSuspendedOn, isWorkload, type Binding } from '../../karmada/api/binding.ts';
import type { Policy } from '../../karmada/api/policy.ts';
import { OLDEST_RELEASE } from '../../karmada/api/releases.ts';
import { POLICIES } from '../../karmada/api/resources.ts';
import { isSameType } from '../../kube/kinds.ts';
import type { Labels } from '../../kube/labels.ts';
import { apiVersionOf } from '../../kube/objects.ts';
import { defaultedPolicy } from '../admission/defaults.ts';
import { claimOn, withClaimOf } from '../claim.ts';
import { settingsOf } from '../refresh.ts';
import { isSizedBy, SIZING } from '../rules/interpreter.ts';
import type { Template } from '../templates.ts';
import type { HeldWork, PropagationState } from './state.ts';

export function standInTemplate(binding: Binding, labels?: Labels): Template {
  const { resource, replicas } = binding.spec;
  const { apiVersion, kind, ...identity } = resource;
  const spec = replicas && apiVersion === 'apps/v1' ? { spec: { replicas } } : {};
  const template = { apiVersion, kind, metadata: { ...identity, labels }, ...spec };
  return withClaimOf(template, binding) as Template;
}

/** The policy that claims these bindings. It selects them by name. */
export function standInPolicy(bindings: [Binding, ...Binding[]]): Policy {
  const { kind = POLICIES.kind, namespace, name = '' } = claimOn(bindings[0]) ?? {};
  const resourceSelectors = bindings.map(({ spec: { resource } }) => ({
    apiVersion: resource.apiVersion,
    kind: resource.kind,
    namespace: resource.namespace,
    name: resource.name,
  }));
  const spec = { ...settingsOf(bindings[0]), resourceSelectors };
  return defaultedPolicy({
    apiVersion: apiVersionOf(POLICIES),
    kind,
    metadata: { namespace, name },
    spec,
  });
}

/** What a binding writes into a Work, beside the manifest. */
export function workSettingsOf(binding: Binding, cluster: string): HeldWork {
  return {
    isSuspended: isSuspendedOn(binding, cluster),
    isPreserved: binding.spec.preserveResourcesOnDeletion === true,
  };
}

/** Whether, on some release, a rule that is not known here must have given the binding its replicas. */
export function isUnexplained(binding: Binding, state: PropagationState): boolean {
  const { resource } = binding.spec;
  if (!isWorkload(binding) || isSizedBy(OLDEST_RELEASE, resource, state.webhooks)) return false;
  return ![...state.customizations.values()].some(
    ({ target, scripts }) =>
      isSameType(target, resource) && SIZING.some((operation) => scripts.has(operation)),
  );
}
