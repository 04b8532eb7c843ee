// The preview of a rebalance.
import { listed } from '../base/text.ts';
import { isWorkload, type Binding } from '../karmada/api/binding.ts';
import { dataLeaving } from '../moves/data.ts';
import {
  changesPlacement,
  moveFrom,
  NOT_A_WORKLOAD,
  predictOrAssume,
  type Move,
} from '../moves/move.ts';
import { rebalanceRefusal, refusalIfNotScheduled, type Consent } from '../moves/refusals.ts';
import {
  emptiedClusterRisks,
  readinessDip,
  unreadyTargetRisks,
  vacatedClusters,
  type Risk,
} from '../moves/risks.ts';
import type { Dependencies } from '../propagation/dependencies.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { SKIP_REASONS } from '../scheduler/explain/messages.ts';
import { unchangedReasonOf } from './unchanged-reason.ts';

export interface PlanOptions extends Consent {
  isBulk: boolean;
  dependencies: Dependencies;
}

function dataRisks(move: Move, dependencies: Dependencies): Risk[] {
  return vacatedClusters(move).flatMap((cluster) => {
    const lost = dataLeaving(move.binding, cluster, dependencies);
    const message = `${listed(lost)} would be deleted from ${cluster}, with its data`;
    return lost.length > 0 ? [{ key: `data ${cluster}`, message }] : [];
  });
}

/** What a fresh scheduling would do to one binding. */
export function planRebalance(
  binding: Binding,
  clusterState: ClusterState | undefined,
  options: PlanOptions,
): Move {
  const prediction = predictOrAssume(binding, clusterState, { fresh: true });
  const move = moveFrom(binding, prediction);
  if (prediction.skipReason) {
    return options.isBulk
      ? { ...move, skipped: { kind: 'NotScheduled', message: SKIP_REASONS[prediction.skipReason] } }
      : { ...move, refusal: refusalIfNotScheduled(binding) };
  }

  const losses = dataRisks(move, options.dependencies);
  if (clusterState && changesPlacement(move)) {
    const unready = unreadyTargetRisks(move, clusterState.members);
    move.risks.push(...emptiedClusterRisks(move), ...readinessDip(move), ...unready, ...losses);
  } else if (clusterState) {
    move.unchangedReason = unchangedReasonOf(prediction);
  }
  if (options.isBulk && !isWorkload(binding)) return { ...move, skipped: NOT_A_WORKLOAD };
  if (options.isBulk && !binding.status?.lastScheduledTime) {
    const message = 'it has never been scheduled, so Karmada would ignore a trigger';
    return { ...move, skipped: { kind: 'NotScheduled', message } };
  }
  if (options.isBulk && move.unchangedReason) {
    const message = `it would not move: ${move.unchangedReason}`;
    return { ...move, skipped: { kind: 'NothingToDo', message } };
  }
  const facts = { move, losses, hasPreview: clusterState !== undefined };
  return { ...move, refusal: rebalanceRefusal(facts, options) };
}

/** The plan of a named workload, with no flag given. */
export function previewRebalance(
  binding: Binding,
  clusterState: ClusterState,
  dependencies: Dependencies,
): Move {
  const options = { isBulk: false, force: false, deleteData: false, dependencies };
  return planRebalance(binding, clusterState, options);
}
