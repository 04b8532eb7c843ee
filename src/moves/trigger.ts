// The one trigger of a fresh scheduling: when it may be written, and what came of it.
// Both rest on the server's clock alone.
import { isDeepStrictEqual } from 'node:util';
import { failedScheduledCondition, isObserved, type Binding } from '../karmada/api/binding.ts';
import { formatTimestamp } from '../kube/time.ts';
import { isTriggered } from '../scheduler/reasons.ts';
import type { WaitStep } from './step.ts';

// A scheduling in flight can overwrite a change of placement, so a move waits this long for it.
export const PATIENCE_WITH_SCHEDULER = 5000;

export const SCHEDULER_BUSY: WaitStep = {
  kind: 'wait',
  reason: 'the scheduler to finish with an earlier change',
};

/** A binding that the scheduler keeps failing on never becomes observed, and is not waited for. */
export function isSchedulerBusy(binding: Binding): boolean {
  return !isObserved(binding) && !failedScheduledCondition(binding);
}

/** The scheduler ignores a trigger that is not after its last scheduling, in whole seconds. */
function earliestTrigger({ status }: Binding): number | undefined {
  return status?.lastScheduledTime ? Date.parse(status.lastScheduledTime) + 1000 : undefined;
}

/** Unchanged if it has never been scheduled, since no trigger would count. */
export function withTrigger(binding: Binding): Binding {
  const at = earliestTrigger(binding);
  if (at === undefined) return binding;
  return { ...binding, spec: { ...binding.spec, rescheduleTriggeredAt: formatTimestamp(at) } };
}

/** A trigger in the future stays armed, so a write that sets one waits until its time has come. */
export function waitForTrigger(
  before: Binding,
  after: Binding,
  serverTime: number,
): WaitStep | undefined {
  const at = after.spec.rescheduleTriggeredAt;
  if (at === undefined || at === before.spec.rescheduleTriggeredAt) return undefined;
  const until = Date.parse(at);
  if (serverTime >= until) return undefined;
  return { kind: 'wait', reason: "the server's clock to pass the last scheduling", until };
}

export type TriggerStep =
  | WaitStep
  | { kind: 'write'; triggeredAt: string }
  /** An earlier run's trigger is still waiting for the scheduler. */
  | { kind: 'pending' }
  | { kind: 'impossible' };

export function nextTriggerStep(binding: Binding, serverTime: number): TriggerStep {
  if (!isObserved(binding) && isTriggered(binding)) return { kind: 'pending' };
  if (isSchedulerBusy(binding)) return SCHEDULER_BUSY;
  const earliest = earliestTrigger(binding);
  if (earliest === undefined) return { kind: 'impossible' };
  const triggeredAt = formatTimestamp(earliest);
  return (
    waitForTrigger(binding, withTrigger(binding), serverTime) ?? { kind: 'write', triggeredAt }
  );
}

/** A change of status does not wake the scheduler, so a pending trigger is moved on by a second. */
export function renewalStep(binding: Binding, serverTime: number): TriggerStep {
  const triggeredAt = formatTimestamp(Date.parse(binding.spec.rescheduleTriggeredAt ?? '') + 1000);
  const renewed = { ...binding, spec: { ...binding.spec, rescheduleTriggeredAt: triggeredAt } };
  return waitForTrigger(binding, renewed, serverTime) ?? { kind: 'write', triggeredAt };
}

/** A trigger that is on its way to the scheduler. */
export interface Triggered {
  /** The binding at that moment. */
  binding: Binding;
  at: string;
}

/** A WorkloadRebalancer's trigger takes a moment to reach the binding. */
export function hasArrived({ at }: Pick<Triggered, 'at'>, { spec }: Binding): boolean {
  return Date.parse(spec.rescheduleTriggeredAt ?? '') >= Date.parse(at);
}

export function outcomeOf(
  { binding, at }: Triggered,
  now: Binding,
): 'scheduled' | 'failed' | undefined {
  if (!hasArrived({ at }, now)) return undefined;
  const isFresh = (earliestTrigger(now) ?? 0) > (earliestTrigger(binding) ?? 0);
  if (isObserved(now) && isFresh) return 'scheduled';
  const failure = failedScheduledCondition(now);
  return failure && !isDeepStrictEqual(failure, failedScheduledCondition(binding))
    ? 'failed'
    : undefined;
}
