// Finds the policies that may have been put in the wrong namespace.
import { groupBy } from '../base/collections.ts';
import { policySchema, type Policy } from '../karmada/api/policy.ts';
import { POLICIES } from '../karmada/api/resources.ts';
import { groupKindOf } from '../kube/kinds.ts';
import { partitionFailures, validate } from '../kube/schema.ts';
import { defaultedPolicy } from '../propagation/admission/defaults.ts';
import { claimOn } from '../propagation/claim.ts';
import { policiesNear } from '../propagation/near-misses.ts';
import type { ObjectId } from '../propagation/object-map.ts';
import { selects } from '../propagation/selectors.ts';
import type { StateReader } from '../propagation/state/reader.ts';
import { Gap, listInScope } from '../propagation/state/scope.ts';
import type { Template } from '../propagation/templates.ts';

async function policiesEverywhere({ fleet, scope, state }: StateReader): Promise<Policy[]> {
  const listed = scope && (await listInScope(fleet, POLICIES, undefined));
  if (!listed || listed instanceof Gap) return state.policies.values();
  const { objects } = partitionFailures<Policy>(listed.map((each) => validate(policySchema, each)));
  return objects.map(defaultedPolicy);
}

/** The objects of those templates' kinds in some namespaces, with a list for each kind. */
async function likeOnesIn(
  namespaces: string[],
  templates: Template[],
  { fleet, scope, state }: StateReader,
): Promise<Template[]> {
  if (!scope) return namespaces.flatMap((namespace) => state.templates.values(namespace));
  const lists = Array.from(groupBy(templates, groupKindOf).values(), async ([type]) => {
    const resource = await fleet.resourceFor(type);
    const listed = resource?.namespaced ? await listInScope(fleet, resource, namespaces) : [];
    return listed instanceof Gap ? [] : listed;
  });
  return (await Promise.all(lists)).flat();
}

/** One that selects something in its own namespace is where it belongs. */
export async function readStrayPolicies(reader: StateReader, ids: ObjectId[]): Promise<Policy[]> {
  const { templates, bindings } = reader.state;
  const unbound = ids
    .flatMap((id) => (bindings.get(id) ? [] : (templates.get(id) ?? [])))
    .filter((template) => !claimOn(template));
  if (unbound.length === 0) return [];
  const near = (await policiesEverywhere(reader)).filter((policy) =>
    unbound.some((each) => isElsewhere(policy, each) && policiesNear(each, [policy]).length > 0),
  );
  const namespaces = [...new Set(near.flatMap(({ metadata }) => metadata.namespace ?? []))];
  const theirs = await likeOnesIn(namespaces, unbound, reader);
  return near.filter((policy) => !theirs.some((each) => selects(policy, each)));
}

export function isElsewhere({ metadata: { namespace } }: Policy, template: Template): boolean {
  return namespace !== undefined && namespace !== template.metadata.namespace;
}
