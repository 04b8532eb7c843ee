// Finds the bindings of the workloads that a command line chooses.
import { Failure, catchFailure } from '../../base/errors.ts';
import { matches, type SelectorRequirement } from '../../kube/labels.ts';
import { describeKey, groupOf, type Resource } from '../../kube/objects.ts';
import type { NamedObject } from '../../kube/resource-names.ts';
import { validateOrThrow, partitionFailures, type Partitioned } from '../../kube/schema.ts';
import { compareText } from '../../base/text.ts';
import { bindingSchema } from '../api/binding-schema.ts';
import {
  bindingName,
  bindingResource,
  describeWorkload,
  isPlacedOn,
  keyOf,
  policyOf,
  type Binding,
} from '../api/binding.ts';
import { listBindings, type Fleet } from './fleet.ts';

/** Which workloads a command is about. */
export interface Selection {
  /** When there are none, the choice is in bulk: all that match the rest. */
  names: NamedObject[];
  types: string[];
  labels?: SelectorRequirement[];
  allNamespaces: boolean;
  /** Only those placed on this member. */
  cluster?: string;
  policy?: string;
}

export interface Selected extends Partitioned<Binding> {
  /** Every binding that was listed on the way, chosen or not. */
  listed?: Binding[];
}

/** A template that exists, and has no binding. */
export class Unbound extends Failure {}

export const isBulk = ({ names }: Selection) => names.length === 0;

export async function selectBindings(fleet: Fleet, selection: Selection): Promise<Selected> {
  const selected: Selected = isBulk(selection)
    ? await selectInBulk(fleet, selection)
    : await selectByName(fleet, selection.names);
  const { cluster, policy } = selection;
  const objects = selected.objects
    .filter((binding) => cluster === undefined || isPlacedOn(binding, cluster))
    .filter((binding) => policy === undefined || hasPolicyNamed(binding, policy));
  return { ...selected, objects };
}

function hasPolicyNamed(binding: Binding, name: string): boolean {
  const policy = policyOf(binding);
  return policy !== undefined && (policy.name === name || describeKey(policy) === name);
}

function isOfType({ spec }: Binding, { group, kind }: Resource): boolean {
  return spec.resource.kind === kind && groupOf(spec.resource.apiVersion) === group;
}

async function selectByName(fleet: Fleet, names: NamedObject[]): Promise<Selected> {
  const results: (Binding | Failure)[] = [];
  for (const named of names) results.push(await catchFailure(findBinding(fleet, named)));
  const { objects, failures } = partitionFailures(results);
  return { objects: [...new Map(objects.map((each) => [keyOf(each), each])).values()], failures };
}

async function findBinding(fleet: Fleet, { type, name }: NamedObject): Promise<Binding> {
  const resource = await fleet.resolveType(type);
  const namespace = resource.namespaced ? fleet.namespace : undefined;
  const key = { namespace, name: bindingName(resource.kind, name) };
  const found = await fleet.find(bindingResource(resource.namespaced), key);
  const binding = found && validateOrThrow(bindingSchema, found);
  // Kinds of one name in different groups would share a binding's name.
  if (binding && isOfType(binding, resource) && binding.spec.resource.name === name) return binding;

  if (await fleet.find(resource, { namespace, name })) {
    const workload = describeWorkload({ kind: resource.kind, namespace, name });
    throw new Unbound(`${workload} is not propagated by any policy`, {
      hint: 'select it in a PropagationPolicy or ClusterPropagationPolicy first',
    });
  }
  // Scripts look for this very wording, grammar and all.
  throw new Failure(
    `failed to get resource in Karmada. err: the ${type} or ${name} don't exist in Karmada`,
    {
      hint:
        namespace &&
        `there is no such ${resource.kind} in the namespace ${namespace}; -n names another`,
    },
  );
}

async function selectInBulk(fleet: Fleet, selection: Selection): Promise<Selected> {
  const types = await Promise.all(selection.types.map((type) => fleet.resolveType(type)));
  const namespace = selection.allNamespaces ? undefined : fleet.namespace;
  const needsBothScopes = types.some(({ namespaced }) => !namespaced);
  const { objects: listed, failures } = await listBindings(
    fleet,
    needsBothScopes ? undefined : namespace,
  );
  const chosen = listed
    .filter(({ metadata }) => !namespace || (metadata.namespace ?? namespace) === namespace)
    .filter((binding) => types.length === 0 || types.some((type) => isOfType(binding, type)))
    .map((binding) => ({ binding, key: keyOf(binding) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ binding }) => binding);

  const { labels: selector } = selection;
  if (!selector) return { objects: chosen, failures, listed };
  const known = await fleet.workloadLabels(chosen, namespace);
  if (known.size === 0 && chosen.length > 0) {
    throw new Failure("-l needs the workloads' labels, and none can be read here", {
      hint: 'a file needs the workloads themselves, or to be written by the snapshot command',
    });
  }
  const isMatch = (binding: Binding) => {
    const labels = known.get(binding);
    return labels !== undefined && matches(labels, selector);
  };
  return { objects: chosen.filter(isMatch), failures, listed };
}
