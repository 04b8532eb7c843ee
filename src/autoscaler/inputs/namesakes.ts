// Under one ClusterPropagationPolicy, Karmada's autoscaler takes the first binding with the right
// name, in any namespace. Reproducing that defect needs those other bindings.
import { catchFailure, Failure } from '../../base/errors.ts';
import { compareText } from '../../base/text.ts';
import { bindingSchema } from '../../karmada/api/binding-schema.ts';
import { keyOf, type Binding } from '../../karmada/api/binding.ts';
import { RESOURCE_BINDINGS } from '../../karmada/api/resources.ts';
import { listAs, type Fleet } from '../../karmada/fleet/fleet.ts';

const CLUSTER_POLICY_ID = 'clusterpropagationpolicy.karmada.io/permanent-id';

/** The clusters of the binding that Karmada would take. Undefined when that is the right one. */
export async function namesakeClusters(fleet: Fleet, own: Binding): Promise<string[] | undefined> {
  const id = own.metadata.labels?.[CLUSTER_POLICY_ID];
  if (id === undefined) return undefined;
  const labels = [{ key: CLUSTER_POLICY_ID, operator: 'In', values: [id] }];
  const listed = await catchFailure(
    listAs(bindingSchema, fleet, RESOURCE_BINDINGS, undefined, labels),
  );
  const [first] = (listed instanceof Failure ? [] : listed.objects)
    .filter(({ metadata }) => metadata.name === own.metadata.name)
    .sort((a, b) => compareText(keyOf(a), keyOf(b)));
  if (!first || keyOf(first) === keyOf(own)) return undefined;
  return (first.spec.clusters ?? []).map(({ name }) => name);
}
