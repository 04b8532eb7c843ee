// The plan of a rebalance.
import { isOnLaterGroup, isWorkload } from '../karmada/api/binding.ts';
import { checkAlone, checkPlan } from '../moves/check/check.ts';
import type { CheckedRun } from '../moves/check/finding.ts';
import { DIP, keptCopyRisks } from '../moves/check/no-dip.ts';
import {
  changesPlacement,
  isRunnable,
  NOT_A_WORKLOAD,
  predictOrAssume,
  type Skip,
} from '../moves/move.ts';
import type { Observation } from '../moves/observation.ts';
import { isOvercommitRisk } from '../moves/overcommit.ts';
import { planOf, unscheduledPlan, type Plan } from '../moves/plan.ts';
import { cannotSurge, obstacleToSurge, surgeOf } from '../moves/surge/record.ts';
import { planOpenSurge } from '../moves/surge/run.ts';
import { isDown } from '../status/copy.ts';
import { firstGroupAdvice, predictFromFirstGroup } from './first-group.ts';
import { unchangedReasonOf } from './unchanged-reason.ts';

export interface PlanOptions {
  isBulk: boolean;
  isSurge: boolean;
  clearsGroup?: boolean;
}

const STAYS_IN_GROUP = 'it stays in the affinity group that it last used, without --first-group';
const KEEPS_GROUP = 'it keeps its affinity group, since scheduling would fail in every group';

function skipInBulk(plan: Plan): Skip | undefined {
  const { binding, unchangedReason } = plan;
  if (!isWorkload(binding)) return NOT_A_WORKLOAD;
  if (!binding.status?.lastScheduledTime) {
    return {
      kind: 'NotScheduled',
      message: 'it has never been scheduled, so Karmada would ignore a trigger',
    };
  }
  return unchangedReason
    ? { kind: 'NothingToDo', message: `it would not move: ${unchangedReason}` }
    : undefined;
}

/** What a fresh scheduling would do to one binding. */
export function planRebalance(
  observation: Observation,
  { isBulk, isSurge, clearsGroup }: PlanOptions,
): Plan {
  const { binding, clusterState } = observation;
  const resumed = planOpenSurge('rebalance', observation);
  if (resumed) return resumed;
  const fromFirst = clearsGroup ? predictFromFirstGroup(observation) : undefined;
  const prediction = fromFirst ?? predictOrAssume(binding, clusterState, { fresh: true });
  const plan = planOf('rebalance', observation, prediction);
  plan.clearsGroup = clearsGroup;
  if (prediction.skipReason) return unscheduledPlan(plan, prediction.skipReason, isBulk);
  const advice = clearsGroup ? undefined : firstGroupAdvice(plan);
  const remark = clearsGroup && !fromFirst && isOnLaterGroup(binding) ? KEEPS_GROUP : advice;
  if (remark) plan.risks.push({ key: 'first group', message: remark, isRemark: true });
  if (clusterState && !changesPlacement(plan)) {
    plan.unchangedReason =
      advice && !prediction.failure ? STAYS_IN_GROUP : unchangedReasonOf(prediction);
  }
  if (plan.unchangedReason) plan.risks.push(...keptCopyRisks(plan, isDown));

  const skipped = isBulk ? skipInBulk(plan) : undefined;
  if (skipped) return { ...plan, skipped };
  const obstacle = obstacleToSurge(binding);
  if (isSurge && obstacle) return { ...plan, skipped: cannotSurge(obstacle) };
  // A surge that was cut short while it prepared is begun again, however it was chosen.
  const wasPrepared = surgeOf(binding) !== undefined && !obstacle;
  plan.isSurge = (isSurge || wasPrepared) && binding.status?.lastScheduledTime !== undefined;
  return plan;
}

/** The checked plan of a named workload, with no flag given. */
export function previewRebalance(observation: Observation): Plan {
  return checkAlone(planRebalance(observation, { isBulk: false, isSurge: false }));
}

/** The same move as a surge, for one that would dip and need not. */
export function asSurge(plan: Plan, run: CheckedRun): Plan | undefined {
  if (!plan.risks.some(({ key }) => key === DIP) || obstacleToSurge(plan.binding)) return undefined;
  const surge = checkPlan(
    planRebalance(plan.observation, {
      isBulk: run.consent.isBulk,
      isSurge: true,
      clearsGroup: plan.clearsGroup,
    }),
    run,
  );
  const risks = [...surge.risks, ...plan.risks.filter(isOvercommitRisk)];
  return isRunnable(surge) ? { ...surge, risks } : undefined;
}
