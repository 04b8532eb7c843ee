// The reasons for which a move is refused. check/ has the rules that give them.
import { Failure } from '../base/errors.ts';
import { describeWorkloadOf, type Binding } from '../karmada/api/binding.ts';
import { ownersOf } from '../karmada/api/pins.ts';
import { skipReasonOf } from '../scheduler/reasons.ts';

export type RefusalReason =
  | 'NotScheduled'
  | 'MoveOpen'
  | 'KarmadaTooOld'
  | 'StillRequired'
  | 'NoPreview'
  | 'NowhereToRun'
  | 'CannotPurge'
  | 'StateUnreadable'
  | 'Tainted'
  // Replicas go only where they can serve.
  | 'ClusterNotReady'
  | 'DispatchingSuspended'
  | 'ApplyFailed'
  | 'Unhealthy'
  | 'MissingClaim'
  | 'NoNodeFits'
  | 'ImmutableField'
  | 'NoServingCluster'
  // A serving copy goes only once its replacement serves.
  | 'ReplacementNotServing'
  // Data is not deleted unasked.
  | 'DeletesData'
  | 'ClaimUnreadable'
  // Finished work is not run again.
  | 'Finished';

/** A command makes it an error, and the controller an Event that begins with this reason. */
export class Refusal extends Failure {
  readonly reason: RefusalReason;

  constructor(reason: RefusalReason, message: string, hint?: string) {
    super(message, { hint });
    this.reason = reason;
  }
}

/** Why the scheduler would not act on a binding, if it would not. */
export function refusalIfNotScheduled(binding: Binding): Refusal | undefined {
  const workload = describeWorkloadOf(binding);
  switch (skipReasonOf(binding)) {
    case 'deleting':
      return new Refusal('NotScheduled', `${workload} is being deleted`);
    case 'dependency': {
      const owners = ownersOf(binding).join(', ');
      return new Refusal(
        'NotScheduled',
        `${workload} is only a dependency of another workload (${owners})`,
        'it follows that workload, so name that one',
      );
    }
    case 'unclaimed':
      return new Refusal('NotScheduled', `${workload} is not propagated by any policy`);
    case 'suspended':
      return new Refusal(
        'NotScheduled',
        `scheduling of ${workload} is suspended`,
        'whatever set spec.suspension.scheduling on its binding must lift it first',
      );
    case undefined:
      return undefined;
  }
}
