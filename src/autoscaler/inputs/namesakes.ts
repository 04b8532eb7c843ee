// Under one ClusterPropagationPolicy, Karmada's autoscaler takes the first binding with the right
// name, in any namespace. Reproducing that defect needs those other bindings.
import { catchFailure, Failure } from '../../base/errors.ts';
import { compareText } from '../../base/text.ts';
import { bindingSchema } from '../../karmada/api/binding-schema.ts';
import { keyOf, type Binding } from '../../karmada/api/binding.ts';
import { RESOURCE_BINDINGS } from '../../karmada/api/resources.ts';
import { describeListFailure, listAs, type Fleet } from '../../karmada/fleet/fleet.ts';
import { ValidationFailure } from '../../kube/schema.ts';

const CLUSTER_POLICY_ID = 'clusterpropagationpolicy.karmada.io/permanent-id';

export interface Namesake {
  /** Of the binding that Karmada would take. Absent when that is the workload's own. */
  clusters?: string[];
  /** Why this may be wrong. */
  warnings: string[];
}

const unknown = (why: string) =>
  `cannot tell if Karmada's algorithm would use another namespace's binding of the same name: ${why}`;

export async function findNamesake(fleet: Fleet, own: Binding): Promise<Namesake> {
  const id = own.metadata.labels?.[CLUSTER_POLICY_ID];
  if (id === undefined) return { warnings: [] };
  const labels = [{ key: CLUSTER_POLICY_ID, operator: 'In', values: [id] }];
  const listed = await catchFailure(
    listAs(bindingSchema, fleet, RESOURCE_BINDINGS, undefined, labels),
  );
  if (listed instanceof Failure) {
    return { warnings: [unknown(describeListFailure(listed, RESOURCE_BINDINGS))] };
  }

  const { name } = own.metadata;
  const warnings = listed.failures
    .filter((each) => each instanceof ValidationFailure && each.key.name === name)
    .map(({ message }) => unknown(message));
  const [first] = listed.objects
    .filter(({ metadata }) => metadata.name === name)
    .sort((a, b) => compareText(keyOf(a), keyOf(b)));
  if (!first || keyOf(first) === keyOf(own)) return { warnings };
  return { clusters: (first.spec.clusters ?? []).map((cluster) => cluster.name), warnings };
}
