// The reasons for which a command refuses a move as unsafe.
import { Failure } from '../base/errors.ts';
import { describeWorkloadOf, type Binding } from '../karmada/api/binding.ts';
import { ownersOf } from '../karmada/api/pins.ts';
import { declaredDependencies } from '../propagation/dependencies.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { SKIP_REASONS } from '../scheduler/explain/messages.ts';
import type { Prediction } from '../scheduler/predict.ts';
import { skipReasonOf } from '../scheduler/reasons.ts';
import { holdsData } from './data.ts';
import { NO_PREVIEW, type Move } from './move.ts';
import type { Risk } from './risks.ts';

export type RefusalReason =
  | 'NotScheduled'
  | 'KarmadaTooOld'
  | 'DeletesData'
  | 'ClaimUnreadable'
  | 'NoPreview'
  | 'NowhereToRun'
  | 'CannotPurge';

export class Refusal extends Failure {
  readonly reason: RefusalReason;

  constructor(reason: RefusalReason, message: string, hint?: string) {
    super(message, { hint });
    this.reason = reason;
  }
}

/** What the user has accepted in advance. */
export interface Consent {
  force: boolean;
  deleteData: boolean;
}

// Before this, a task could not be Directly or Gracefully.
const OLDEST_MINOR_VERSION = 15;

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

export interface RebalanceFacts {
  move: Move;
  hasPreview: boolean;
  /** The data that would be deleted. */
  losses: Risk[];
}

export function rebalanceRefusal(facts: RebalanceFacts, consent: Consent): Refusal | undefined {
  const { move, hasPreview, losses } = facts;
  const workload = describeWorkloadOf(move.binding);
  if (!hasPreview && !consent.force) {
    const hint =
      'if no cluster fits, Karmada deletes the running workload; --force takes that risk';
    return new Refusal('NoPreview', `${workload} is not rebalanced: ${NO_PREVIEW}`, hint);
  }
  const isStranded = move.unschedulable && move.before.length > 0 && move.after.length === 0;
  if (isStranded && !consent.force) {
    const message = `${workload} would be left with nowhere to run: ${move.unschedulable}`;
    const hint = '`why` shows what keeps each cluster out; --force deletes it from where it runs';
    return new Refusal('NowhereToRun', message, hint);
  }
  if (losses.length > 0 && !consent.deleteData) {
    const lost = losses.map(({ message }) => message).join('; ');
    const hint = 'to accept that, name the workload and add --delete-data';
    return new Refusal('DeletesData', `${workload} is not rebalanced: ${lost}`, hint);
  }
  return undefined;
}

export interface EvictionFacts {
  binding: Binding;
  dependencies: Binding[];
  cluster: string;
  purgesDirectly: boolean;
  /** Of the binding once it is evicted. */
  prediction: Prediction;
  clusterState: ClusterState | undefined;
}

export function evictionRefusal(facts: EvictionFacts, consent: Consent): Refusal | undefined {
  const { binding, dependencies, cluster, prediction, clusterState } = facts;
  const { skipReason, failure } = prediction;
  const refuse = (reason: RefusalReason, problem: string, hint: string) =>
    new Refusal(reason, `${describeWorkloadOf(binding)} is not evicted: ${problem}`, hint);

  if (skipReason === 'dependency' || skipReason === 'unclaimed') {
    return refusalIfNotScheduled(binding);
  }
  if (clusterState && clusterState.karmadaVersion.minor < OLDEST_MINOR_VERSION) {
    const problem = `this needs Karmada v1.${OLDEST_MINOR_VERSION} or later`;
    return refuse('KarmadaTooOld', problem, '--karmada-version states the release');
  }
  if (holdsData(binding.spec.resource) && !consent.deleteData) {
    const problem = `that deletes all that it holds on ${cluster}`;
    return refuse('DeletesData', problem, 'to accept that, name it and add --delete-data');
  }
  const mountsClaim = declaredDependencies(binding).some(holdsData);
  if (mountsClaim && dependencies.length === 0 && !consent.deleteData) {
    const problem = 'the binding of its volume claim cannot be found, so the claim cannot be kept';
    const hint =
      'finding it needs permission to list resourcebindings; --delete-data lets the claim be deleted';
    return refuse('ClaimUnreadable', problem, hint);
  }

  if (consent.force) return undefined;
  if (skipReason) {
    return refuse(
      'NotScheduled',
      SKIP_REASONS[skipReason],
      '--force evicts it with no replacement',
    );
  }
  if (!clusterState) return refuse('NoPreview', NO_PREVIEW, '--force evicts it all the same');
  if (failure) {
    const hint = '`why` shows what keeps each cluster out; --force evicts it all the same';
    return refuse('NowhereToRun', `scheduling would then fail: ${failure.message}`, hint);
  }
  if (facts.purgesDirectly && binding.spec.preserveResourcesOnDeletion) {
    const problem = 'with preserveResourcesOnDeletion, Directly cannot stop the old copy';
    return refuse('CannotPurge', problem, '--force lets both copies run');
  }
  return undefined;
}
