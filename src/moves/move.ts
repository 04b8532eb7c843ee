// A move: what a rebalance, an eviction, an undo or a release would do to one binding.
import type { Failure } from '../base/errors.ts';
import type { Binding, Target } from '../karmada/api/binding.ts';
import { isSamePlacement, replicasMoved, sortedTargets } from '../karmada/api/targets.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { SKIP_REASONS } from '../scheduler/explain/messages.ts';
import { usesAvailableReplicas } from '../scheduler/pass.ts';
import { describePassedOver } from '../scheduler/passed-over.ts';
import { predict, type Prediction } from '../scheduler/predict.ts';
import { skipReasonOf } from '../scheduler/reasons.ts';
import { riskIf, type Risk } from './risks.ts';

/** Why a run passes over a binding without complaint. */
export interface Skip {
  kind:
    | 'NotAWorkload'
    | 'MovedEarlier'
    | 'NotScheduled'
    | 'NothingToDo'
    | 'Finished'
    | 'Stateful'
    | 'CannotSurge';
  message: string;
}

/** What an action would do to one binding. It keeps no trace, so that a fleet of them is small. */
export interface Move {
  binding: Binding;
  before: Target[];
  after: Target[];
  /** Bounds on where else it may go, when the prediction is not exact. */
  alternatives?: Target[][];
  /** The replicas that start or stop somewhere. */
  moved: number;
  unschedulable?: string;
  uncertainties: string[];
  risks: Risk[];
  /** Whether the clusters' free room decides where it goes. */
  dependsOnRoom: boolean;
  /** Whether that room was counted as estimators count it. */
  isByEstimators?: boolean;
  /** Why nothing would change, if nothing would. */
  unchangedReason?: string;
  skipped?: Skip;
  /** Why a run would fail rather than carry it out. */
  refusal?: Failure;
}

export const NOT_A_WORKLOAD: Skip = {
  kind: 'NotAWorkload',
  message: 'it is not a workload, so it is left behind unless it is named',
};

export const MOVED_EARLIER: Skip = {
  kind: 'MovedEarlier',
  message: 'an interrupted run of this command has dealt with it',
};

export const NO_PREVIEW = 'there is no preview, because the clusters cannot be listed';

/** Without the clusters, the binding is assumed to stay as it is, and that is uncertain. */
export function predictOrAssume(
  binding: Binding,
  clusterState: ClusterState | undefined,
  options?: { fresh: boolean },
): Prediction {
  if (clusterState) return predict(binding, clusterState, options);
  return {
    after: sortedTargets(binding.spec.clusters),
    skipReason: skipReasonOf(binding),
    passes: [],
    uncertainties: [NO_PREVIEW],
  };
}

export function moveFrom(binding: Binding, prediction: Prediction): Move {
  const { after, failure, uncertainties, passes, skipReason, passedOver = [] } = prediction;
  const before = sortedTargets(binding.spec.clusters);
  const remarks = passedOver.length > 0 ? [describePassedOver(passedOver, binding)] : [];
  return {
    binding,
    before,
    after,
    alternatives: prediction.alternatives,
    moved: replicasMoved(before, after),
    unschedulable: failure?.message,
    uncertainties,
    risks: [
      ...riskIf(
        'not scheduled',
        skipReason && `the scheduler leaves it alone: ${SKIP_REASONS[skipReason]}`,
      ),
      ...remarks.map((message) => ({ key: 'passed over', message, isRemark: true })),
    ],
    isByEstimators: passes[0]?.decisive.request.model.hasEstimators,
    dependsOnRoom: passes.some(({ decisive }) => usesAvailableReplicas(decisive.request)),
  };
}

export function changesPlacement({ before, after }: Move): boolean {
  return !isSamePlacement(before, after);
}

export function isRunnable({ skipped, refusal }: Move): boolean {
  return skipped === undefined && refusal === undefined;
}

export function warningsOf({ risks, uncertainties }: Move): string[] {
  return [
    ...risks.map(({ message }) => message),
    ...uncertainties.map((uncertainty) => `not exact: ${uncertainty}`),
  ];
}

/** How a move that was planned again is worse than the one that the user agreed to, if it is. */
export function worseThanConfirmed(confirmed: Move, now: Move): string | undefined {
  const obstacle = now.refusal ?? now.skipped;
  if (obstacle) return obstacle.message;
  if (now.unschedulable && !confirmed.unschedulable) return now.unschedulable;
  const accepted = new Set(confirmed.risks.map(({ key }) => key));
  const risk = now.risks.find(({ key, isRemark }) => !isRemark && !accepted.has(key));
  if (risk) return risk.message;
  if (confirmed.uncertainties.length === 0 && now.uncertainties.length > 0) {
    return now.uncertainties.join('; ');
  }
  if (now.moved > confirmed.moved) {
    return `${now.moved} replicas would move, not ${confirmed.moved}`;
  }
  return undefined;
}
