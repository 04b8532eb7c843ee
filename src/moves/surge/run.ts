// One command's surge of one workload, from its first step to its result.
import type { Failure } from '../../base/errors.ts';
import { describeWorkloadOf } from '../../karmada/api/binding.ts';
import { isSamePlacement } from '../../karmada/api/targets.ts';
import { describeClearedHolds } from '../holds.ts';
import type { Observation } from '../observation.ts';
import type { StepContext, Stepper } from '../operation.ts';
import { planAsItStands, type Plan } from '../plan.ts';
import { Refusal } from '../refusals.ts';
import { describeStuck, replacementOf } from '../replacement.ts';
import { DONE, type Step } from '../step.ts';
import { advanceSurge } from './advance.ts';
import { goBack } from './go-back.ts';
import { deadlineOf, surgeOf, type Surge } from './record.ts';
import { startSurge, type SurgeStart } from './start.ts';

export interface SurgeRun {
  /** Worked out afresh for each step, until the move has begun. Undefined if someone else has made it. */
  start: (observation: Observation) => SurgeStart | undefined;
  /** What remains to be done once the record is gone. */
  afterwards?: (observation: Observation) => Step;
}

/** For a binding that an earlier run left in mid-surge. */
export function planOpenSurge(kind: Plan['kind'], observation: Observation): Plan | undefined {
  const stage = surgeOf(observation.binding)?.stage;
  if (stage === undefined || stage === 'Preparing') return undefined;
  const unchangedReason = 'the move that an earlier run began will be finished, or put back';
  return { ...planAsItStands(kind, observation), isSurge: true, isResumed: true, unchangedReason };
}

function failureOf({ binding, clusterState }: Observation, surge: Surge): Failure | undefined {
  const workload = describeWorkloadOf(binding);
  // Someone else may have settled it between two looks.
  const isBack =
    isSamePlacement(surge.before, binding.spec.clusters ?? []) && surge.stage === 'Moving';
  if (surge.stage === 'WentBack' || isBack) {
    const cause = surge.cause ?? 'its deadline passed';
    const hint = 'fix the cause, and repeat the command';
    return new Refusal(
      'ReplacementNotServing',
      `${workload} went back to its old placement: ${cause}`,
      hint,
    );
  }
  const replacement = replacementOf(binding, surge.before, clusterState?.members);
  if (surge.stage === 'Moving' && !replacement.serves) {
    return new Refusal(
      'ReplacementNotServing',
      `${workload} was taken over by another run: ${describeStuck(replacement)}`,
    );
  }
  if (surge.cause === undefined) return undefined;
  return new Refusal('ReplacementNotServing', `${workload} has moved, but ${surge.cause}`);
}

/** It remembers the record as it last saw it, since the result is due only after that is removed. */
export function surgeSteps({ start, afterwards }: SurgeRun, context: StepContext): Stepper {
  let last: Surge | undefined;
  return (observation) => {
    const surge = surgeOf(observation.binding);
    const hasBegun = last !== undefined && last.stage !== 'Preparing';
    last = surge ?? last;
    if (surge && surge.stage !== 'Preparing') {
      const cleared = describeClearedHolds(observation.binding);
      if (cleared) context.onNote(cleared);
      return advanceSurge(observation, surge);
    }
    if (hasBegun && last) {
      const step = afterwards?.(observation) ?? DONE;
      const failure = step.kind === 'done' ? failureOf(observation, last) : undefined;
      return failure ? { kind: 'refuse', failure } : step;
    }
    const failure = context.objection(observation);
    if (surge && failure) return goBack(observation, surge, failure.message);
    if (failure) return { kind: 'refuse', failure };
    const move = start(observation);
    if (!move) return surge ? goBack(observation, surge, 'there is nothing left to move') : DONE;
    const step = startSurge(observation, move);
    const isOverdue = surge && step.kind === 'wait' && observation.now >= deadlineOf(surge);
    return isOverdue ? goBack(observation, surge, `timed out waiting for ${step.reason}`) : step;
  };
}
