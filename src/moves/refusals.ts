import { Failure } from '../base/errors.ts';
import { describeWorkloadOf, type Binding } from '../karmada/api/binding.ts';
import { ownersOf } from '../propagation/dependencies.ts';
import { skipReasonOf } from '../scheduler/reasons.ts';

/** Why the scheduler would not act on a binding, if it would not. */
export function obstacleTo(binding: Binding): Failure | undefined {
  const workload = describeWorkloadOf(binding);
  switch (skipReasonOf(binding)) {
    case 'deleting':
      return new Failure(`${workload} is being deleted`);
    case 'dependency': {
      const owners = ownersOf(binding).join(', ');
      return new Failure(`${workload} is only a dependency of another workload (${owners})`, {
        hint: 'it follows that workload, so name that one',
      });
    }
    case 'unclaimed':
      return new Failure(`${workload} is not propagated by any policy`);
    case 'suspended':
      return new Failure(`scheduling of ${workload} is suspended`, {
        hint: 'whatever set spec.suspension.scheduling on its binding must lift it first',
      });
    case undefined:
      return undefined;
  }
}
