// Under one ClusterPropagationPolicy, Karmada's autoscaler takes the first binding with the right
// name, in any namespace. Reproducing that defect needs those other bindings.
import { reusedFor } from '../../base/clock.ts';
import { groupBy, oncePer } from '../../base/collections.ts';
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

/** A policy's bindings by name, and the malformed ones. */
async function readBindingsOf(fleet: Fleet, policyId: string) {
  const labels = [{ key: CLUSTER_POLICY_ID, operator: 'In', values: [policyId] }];
  const { objects, failures } = await listAs(
    bindingSchema,
    fleet,
    RESOURCE_BINDINGS,
    undefined,
    labels,
  );
  objects.sort((a, b) => compareText(keyOf(a), keyOf(b)));
  return { byName: groupBy(objects, ({ metadata }) => metadata.name), failures };
}

/** A policy may hold thousands of workloads, so they share the list of its bindings. */
export class NamesakeFinder {
  private readonly listerOf: (policyId: string) => () => ReturnType<typeof readBindingsOf>;

  /** `lifetime` is the milliseconds for which a list is used again. */
  constructor(fleet: Fleet, lifetime: number) {
    this.listerOf = oncePer((policyId) =>
      reusedFor(lifetime, fleet.clock, () => readBindingsOf(fleet, policyId)),
    );
  }

  async find(own: Binding): Promise<Namesake> {
    const id = own.metadata.labels?.[CLUSTER_POLICY_ID];
    if (id === undefined) return { warnings: [] };
    const list = this.listerOf(id);
    const listed = await catchFailure(list());
    if (listed instanceof Failure) {
      return { warnings: [unknown(describeListFailure(listed, RESOURCE_BINDINGS))] };
    }

    const { name } = own.metadata;
    const warnings = listed.failures
      .filter((each) => each instanceof ValidationFailure && each.key.name === name)
      .map(({ message }) => unknown(message));
    const [first] = listed.byName.get(name) ?? [];
    if (!first || keyOf(first) === keyOf(own)) return { warnings };
    return { clusters: (first.spec.clusters ?? []).map((cluster) => cluster.name), warnings };
  }
}
