import { Failure } from '../errors.ts';
import { describeWorkload, type Binding } from '../karmada/binding.ts';
import { describeKey } from '../kube/objects.ts';

/** Why the scheduler would not act on a trigger, if it would not. */
export function obstacleTo({ metadata, spec }: Binding): Failure | undefined {
  const workload = describeWorkload(spec.resource);
  if (metadata.deletionTimestamp) return new Failure(`${workload} is being deleted`);
  if (!spec.placement && spec.requiredBy?.length) {
    const owners = spec.requiredBy.map(describeKey).join(', ');
    return new Failure(`${workload} is only a dependency of another workload (${owners})`, {
      hint: 'it follows that workload, so rebalance that one',
    });
  }
  if (!spec.placement) return new Failure(`${workload} is not propagated by any policy`);
  if (spec.suspension?.scheduling) {
    return new Failure(`scheduling of ${workload} is suspended`, {
      hint: 'whatever set spec.suspension.scheduling on its binding must lift it first',
    });
  }
  return undefined;
}
