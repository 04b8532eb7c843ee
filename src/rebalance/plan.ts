import { Failure } from '../base/errors.ts';
import { listed } from '../base/text.ts';
import { describeWorkloadOf, isWorkload, type Binding } from '../karmada/api/binding.ts';
import { dataLeaving } from '../moves/data.ts';
import {
  changesPlacement,
  moveFrom,
  NO_PREVIEW,
  NOT_A_WORKLOAD,
  predictOrAssume,
  type Move,
  type Risk,
} from '../moves/move.ts';
import { obstacleTo } from '../moves/refusals.ts';
import {
  emptiedClusterRisks,
  readinessDip,
  unreadyTargetRisks,
  vacatedClusters,
} from '../moves/risks.ts';
import type { Dependencies } from '../propagation/dependencies.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { SKIP_REASONS } from '../scheduler/explain/messages.ts';
import { unchangedReasonOf } from './unchanged-reason.ts';

export interface PlanOptions {
  isBulk: boolean;
  force: boolean;
  deleteData: boolean;
  dependencies: Dependencies;
}

function dataRisks(move: Move, dependencies: Dependencies): Risk[] {
  return vacatedClusters(move).flatMap((cluster) => {
    const lost = dataLeaving(move.binding, cluster, dependencies);
    const message = `${listed(lost)} would be deleted from ${cluster}, with its data`;
    return lost.length > 0 ? [{ key: `data ${cluster}`, message }] : [];
  });
}

function isStranded({ before, after, unschedulable }: Move): boolean {
  return unschedulable !== undefined && before.length > 0 && after.length === 0;
}

function refusalOf(move: Move, losses: Risk[], hasPreview: boolean, options: PlanOptions) {
  const workload = describeWorkloadOf(move.binding);
  if (!hasPreview && !options.force) {
    return new Failure(`${workload} is not rebalanced: ${NO_PREVIEW}`, {
      hint: 'if no cluster fits, Karmada deletes the running workload; --force takes that risk',
    });
  }
  if (isStranded(move) && !options.force) {
    return new Failure(`${workload} would be left with nowhere to run: ${move.unschedulable}`, {
      hint: '`why` shows what keeps each cluster out; --force deletes it from where it runs',
    });
  }
  if (losses.length > 0 && !options.deleteData) {
    return new Failure(
      `${workload} is not rebalanced: ${losses.map(({ message }) => message).join('; ')}`,
      {
        hint: 'to accept that, name the workload and add --delete-data',
      },
    );
  }
  return undefined;
}

/** What a fresh scheduling would do to one binding. Without a world, nothing can be foreseen. */
export function planRebalance(
  binding: Binding,
  clusterState: ClusterState | undefined,
  options: PlanOptions,
): Move {
  const prediction = predictOrAssume(binding, clusterState, { fresh: true });
  const move = moveFrom(binding, prediction);
  if (prediction.skipReason) {
    return options.isBulk
      ? { ...move, skipped: SKIP_REASONS[prediction.skipReason] }
      : { ...move, refusal: obstacleTo(binding) };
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
    return { ...move, skipped: 'it has never been scheduled, so Karmada would ignore a trigger' };
  }
  if (options.isBulk && move.unchangedReason) {
    return { ...move, skipped: `it would not move: ${move.unchangedReason}` };
  }
  return { ...move, refusal: refusalOf(move, losses, clusterState !== undefined, options) };
}
