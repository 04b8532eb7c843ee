// When a trigger may be written, and what came of it. Both rest on the server's clock alone.
import { isDeepStrictEqual } from 'node:util';
import {
  earliestTrigger,
  isObserved,
  failedScheduledCondition,
  type Binding,
} from '../karmada/api/binding.ts';
import { formatTimestamp } from '../kube/time.ts';
import { isTriggered } from '../scheduler/reasons.ts';

export type TriggerStep =
  | { step: 'wait'; reason: string }
  | { step: 'write'; triggeredAt: string }
  /** An earlier run's trigger is still waiting for the scheduler. */
  | { step: 'pending' }
  | { step: 'impossible' };

/**
 * The scheduler ignores a trigger that is not after its last scheduling, in whole seconds, and one
 * in the future stays armed. So the trigger is the very next second, once that has come.
 */
export function nextTriggerStep(binding: Binding, serverTime: number): TriggerStep {
  const earliest = earliestTrigger(binding);
  // A binding that the scheduler keeps failing on never becomes observed.
  const isSettled = isObserved(binding) || failedScheduledCondition(binding) !== undefined;
  if (!isObserved(binding) && isTriggered(binding)) return { step: 'pending' };
  if (!isSettled) return { step: 'wait', reason: 'the scheduler to finish with an earlier change' };
  if (earliest === undefined) return { step: 'impossible' };
  if (serverTime < earliest) {
    return { step: 'wait', reason: "the server's clock to pass the last scheduling" };
  }
  return { step: 'write', triggeredAt: formatTimestamp(earliest) };
}

/** A trigger that is on its way to the scheduler. */
export interface Triggered {
  /** The binding at that moment. */
  binding: Binding;
  at: string;
}

export function outcomeOf(
  { binding, at }: Triggered,
  now: Binding,
): 'scheduled' | 'failed' | undefined {
  // A WorkloadRebalancer's trigger takes a moment to reach the binding.
  if (!(Date.parse(now.spec.rescheduleTriggeredAt ?? '') >= Date.parse(at))) return undefined;
  const isFresh = (earliestTrigger(now) ?? 0) > (earliestTrigger(binding) ?? 0);
  if (isObserved(now) && isFresh) return 'scheduled';
  const failure = failedScheduledCondition(now);
  return failure && !isDeepStrictEqual(failure, failedScheduledCondition(binding))
    ? 'failed'
    : undefined;
}
