import { Failure } from '../base/errors.ts';
import { describeWorkloadOf, schedulerSays, type Binding } from '../karmada/api/binding.ts';
import { pollUntil, type PollOptions } from '../karmada/fleet/poll.ts';
import { isConflict } from '../kube/api/errors.ts';
import { formatDuration } from '../kube/duration.ts';
import { nextTriggerStep, outcomeOf, type Triggered } from '../moves/trigger.ts';
import type { Journal } from './journal.ts';
import type { Route } from './routes.ts';

interface TriggerCallbacks {
  /** Called with the binding as it is just before the write. It may throw. */
  approve: (current: Binding) => void;
  onWait: (reason: string) => void;
}

export interface TriggerOptions {
  route: Route;
  wait: PollOptions;
  journal?: Journal;
  dryRun?: boolean;
}

const STILL_ARMED =
  'the trigger stays on the binding, so Karmada will rebalance it as soon as it can';

/** Asks for a fresh scheduling, unless an earlier request is still waiting for the scheduler. */
export function trigger(
  binding: Binding,
  options: TriggerOptions,
  step: TriggerCallbacks,
): Promise<Triggered> {
  const { route, wait, journal, dryRun } = options;
  let waitingFor = 'the server';
  const exceeded = () => {
    const cause = `timed out after ${formatDuration(wait.timeout)} waiting for ${waitingFor}`;
    return new Failure(`${describeWorkloadOf(binding)} was not rebalanced: ${cause}`);
  };

  return pollUntil(binding, wait, exceeded, async (current, signal) => {
    const next = nextTriggerStep(current, wait.client.serverTime());
    if (next.step === 'pending') {
      return { binding: current, at: current.spec.rescheduleTriggeredAt ?? '' };
    }
    if (next.step === 'impossible') throw neverScheduled(current);
    if (next.step === 'wait') {
      waitingFor = next.reason;
      step.onWait(waitingFor);
      return undefined;
    }
    step.approve(current);
    try {
      const annotations = journal?.annotation(wait.client.clock.now());
      const written = await route.write(current, {
        triggeredAt: next.triggeredAt,
        annotations,
        dryRun,
        signal,
      });
      journal?.note(written);
      return { binding: current, at: next.triggeredAt };
    } catch (error) {
      if (!isConflict(error)) throw error;
      waitingFor = 'others to stop changing its binding';
      return undefined;
    }
  });
}

function neverScheduled(binding: Binding): Failure {
  const workload = describeWorkloadOf(binding);
  const reason = schedulerSays(binding);
  if (reason) return new Failure(`${workload} has never been scheduled: ${reason}`);
  return new Failure(`${workload} has no lastScheduledTime, so Karmada would ignore a trigger`, {
    hint: 'rebalancing needs Karmada v1.10 or later, and one scheduling since that upgrade',
  });
}

/** Waits for the scheduler, and gives the binding as it left it. */
export function awaitScheduling(
  triggered: Triggered,
  wait: PollOptions,
  step: TriggerCallbacks,
): Promise<Binding> {
  const workload = describeWorkloadOf(triggered.binding);
  const exceeded = (latest: Binding) => {
    const reason = schedulerSays(latest) ?? 'the scheduler has not answered';
    const message = `${workload} was not scheduled within ${formatDuration(wait.timeout)}: ${reason}`;
    return new Failure(message, { hint: STILL_ARMED });
  };
  step.onWait('the scheduler');
  return pollUntil(triggered.binding, wait, exceeded, (latest) => {
    const outcome = outcomeOf(triggered, latest);
    if (outcome !== 'failed') return outcome && latest;
    const message = `${workload} could not be scheduled: ${schedulerSays(latest)}`;
    throw new Failure(message, { hint: STILL_ARMED });
  });
}
