// What `failover evict` does to one binding.
import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../base/errors.ts';
import {
  describeWorkloadOf,
  failedScheduledCondition,
  isPlacedOn,
  schedulerSays,
  type Binding,
} from '../../karmada/api/binding.ts';
import type { MoveRun } from '../../moves/action.ts';
import type { Move } from '../../moves/move.ts';
import { DONE, type Step } from '../../moves/step.ts';
import { skipReasonOf } from '../../scheduler/reasons.ts';
import { planEviction, predictEviction, type EvictOptions } from '../plan/evict.ts';
import { evictionFrom, hasReplacement } from '../protocol/eviction.ts';
import { nextStep } from '../protocol/next-step.ts';
import type { FailoverOperation } from './operation.ts';

export function evictOperation(options: EvictOptions): FailoverOperation {
  const { cluster, overrides } = options;
  return {
    concerns: (binding) =>
      isPlacedOn(binding, cluster) || evictionFrom(binding, cluster) !== undefined,
    plan: (observation, clusterState) => planEviction(observation, clusterState, options),
    decide(observation, clusterState, move, run) {
      const { binding } = observation;
      const isNew = !evictionFrom(binding, cluster);
      if (isNew && isPlacedOn(binding, cluster)) {
        run.approve(planEviction(observation, clusterState, options));
      }
      const relocate = () => predictEviction(observation, clusterState, options);
      const step = nextStep(observation, cluster, { kind: 'evict', overrides, relocate });
      if (isNew || step.kind === 'write' || step.kind === 'refuse') return step;
      if (!hasReplacement(binding)) return withoutReplacement(binding, move, options, run) ?? step;
      if (step.kind === 'done' || !step.isLingering) return step;
      run.onNote(
        `still waiting for ${step.reason}; this command or the controller will finish that later`,
      );
      return DONE;
    },
  };
}

/** A forced eviction expects no replacement. Any other fails as soon as the scheduler gives up. */
function withoutReplacement(
  binding: Binding,
  move: Move,
  { force }: EvictOptions,
  run: MoveRun,
): Step | undefined {
  const failure = failedScheduledCondition(binding);
  const isNews =
    failure &&
    (move.unschedulable || !isDeepStrictEqual(failure, failedScheduledCondition(move.binding)));
  if (!isNews && !skipReasonOf(binding)) {
    return { kind: 'wait', reason: 'the scheduler to place it elsewhere' };
  }
  const reason = schedulerSays(binding) ?? 'the scheduler leaves it alone';
  if (force && (move.unschedulable || skipReasonOf(binding))) {
    run.onNote(`no replacement: ${reason}`);
    return DONE;
  }
  const hint = 'a copy that still runs is kept; `failover undo` puts it back';
  return {
    kind: 'refuse',
    failure: new Failure(`${describeWorkloadOf(binding)} has no replacement: ${reason}`, { hint }),
  };
}
