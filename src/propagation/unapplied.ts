// Finds the policies of a file whose placement is not that of their bindings.
import { groupBy } from '../base/collections.ts';
import { Failure } from '../base/errors.ts';
import { fieldAt, isSameJson } from '../base/json.ts';
import { policyOf } from '../karmada/api/binding.ts';
import { placementSchema } from '../karmada/api/placement.ts';
import { policySchema, type Policy } from '../karmada/api/policy.ts';
import {
  CLUSTER_POLICIES,
  CLUSTER_RESOURCE_BINDINGS,
  POLICIES,
  RESOURCE_BINDINGS,
} from '../karmada/api/resources.ts';
import { listAs, type Fleet } from '../karmada/fleet/fleet.ts';
import type { KubeObject } from '../kube/objects.ts';
import { validate } from '../kube/schema.ts';
import { defaultedPlacement } from './admission/defaults.ts';
import { idOfPolicy } from './claim.ts';
import { idOfObject } from './object-map.ts';

function differs(policy: Policy, bindings: KubeObject[]): boolean {
  const wanted = defaultedPlacement(policy.spec.placement);
  const others = bindings
    .map((each) => fieldAt(each, 'spec', 'placement'))
    .filter((each) => !isSameJson(each, wanted));
  return others.some((written) => {
    const placement = validate(placementSchema, written ?? {});
    return !(placement instanceof Failure) && !isSameJson(defaultedPlacement(placement), wanted);
  });
}

export async function unappliedPolicies(fleet: Fleet): Promise<Policy[]> {
  const lists = await Promise.all(
    [POLICIES, CLUSTER_POLICIES].map((kind) => listAs(policySchema, fleet, kind)),
  );
  const policies = lists.flatMap(({ objects }) => objects);
  if (policies.length === 0) return [];
  const bindings = await Promise.all(
    [RESOURCE_BINDINGS, CLUSTER_RESOURCE_BINDINGS].map((kind) => fleet.list(kind)),
  );
  const byPolicy = groupBy(bindings.flat(), (binding) => {
    const claim = policyOf(binding);
    return claim && idOfPolicy(claim);
  });
  // A manifest from a repository may leave its namespace out.
  const placed = (policy: Policy): Policy =>
    policy.kind === POLICIES.kind
      ? { ...policy, metadata: { namespace: fleet.namespace, ...policy.metadata } }
      : policy;
  return policies
    .map(placed)
    .filter((policy) => differs(policy, byPolicy.get(idOfObject(policy)) ?? []));
}
