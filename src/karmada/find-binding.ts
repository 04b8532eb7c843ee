import { Failure } from '../errors.ts';
import { groupOf, type ObjectKey, type Resource } from '../kube/objects.ts';
import type { NamedObject } from '../kube/resource-names.ts';
import { bindingName, bindingResource, describeWorkload, type Binding } from './binding.ts';
import type { Fleet } from './fleet.ts';

export async function findBinding(fleet: Fleet, named: NamedObject): Promise<Binding> {
  const resource = await fleet.resolveType(named.type);
  const key = { namespace: resource.namespaced ? fleet.namespace : undefined, name: named.name };
  const binding = await fleet.find<Binding>(bindingResource(resource.namespaced), {
    ...key,
    name: bindingName(resource.kind, key.name),
  });
  if (binding && binds(binding, resource, key)) return binding;

  if (await fleet.find(resource, key)) {
    const workload = describeWorkload({ ...key, kind: resource.kind });
    throw new Failure(`${workload} is not propagated by any policy`, {
      hint: 'select it in a PropagationPolicy or ClusterPropagationPolicy first',
    });
  }
  throw new Failure(
    `failed to get resource in Karmada. err: the ${named.type} or ${named.name} don't exist in Karmada`,
  );
}

/** Kinds of one name in different groups would share a binding's name. */
function binds({ spec }: Binding, { group, kind }: Resource, { name }: ObjectKey): boolean {
  const bound = spec.resource;
  return groupOf(bound.apiVersion) === group && bound.kind === kind && bound.name === name;
}
