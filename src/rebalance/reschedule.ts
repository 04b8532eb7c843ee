// Triggers a fresh scheduling of one binding, and waits for the scheduler's answer.
import { catchFailure, Failure, type Warn } from '../base/errors.ts';
import { describeWorkloadOf, schedulerSays, type Binding } from '../karmada/api/binding.ts';
import type { PollOptions } from '../karmada/fleet/poll.ts';
import { formatDuration } from '../kube/duration.ts';
import { runToCompletion } from '../moves/step-runner.ts';
import { DONE, type Step } from '../moves/step.ts';
import {
  hasArrived,
  nextTriggerStep,
  outcomeOf,
  renewalStep,
  type Triggered,
} from '../moves/trigger.ts';
import { GroupReset } from './group-reset.ts';
import type { Journal } from './journal.ts';
import type { Route } from './routes.ts';

interface TriggerCallbacks {
  /** Called with the binding as it is just before the write. It may throw. */
  approve: (current: Binding) => { mayClearGroup: boolean };
  onWait: (reason: string) => void;
}

export interface TriggerOptions {
  route: Route;
  poll: PollOptions;
  journal?: Journal;
  dryRun?: boolean;
  clearsGroup?: boolean;
  warn: Warn;
}

export interface PendingTrigger extends Triggered {
  /** Present with `clearsGroup`. */
  reset?: GroupReset;
}

const WITHDRAWN = 'the trigger is withdrawn, and the affinity group is as it was';

function stillArmed(triggered: Triggered, binding: Binding): string {
  const request = hasArrived(triggered, binding)
    ? 'the trigger stays on the binding'
    : 'the WorkloadRebalancer stays';
  return `${request}, so Karmada will rebalance it as soon as it can`;
}

/** Asks for a fresh scheduling, unless an earlier request is still waiting for the scheduler. */
export async function trigger(
  binding: Binding,
  { route, poll, journal, dryRun, clearsGroup, warn }: TriggerOptions,
  { approve, onWait }: TriggerCallbacks,
): Promise<PendingTrigger> {
  const { client, timeout } = poll;
  const reset = clearsGroup ? new GroupReset(client, warn) : undefined;
  let mayClear = false;
  let triggered: Triggered = { binding, at: '' };

  const nextStep = (current: Binding): Step<{ kind: 'write'; isLast: true }> => {
    const now = client.serverTime();
    const usual = nextTriggerStep(current, now);
    const mustRenew = usual.kind === 'pending' && reset?.concerns(current);
    const step = mustRenew ? renewalStep(current, now) : usual;
    if (step.kind === 'impossible') return { kind: 'refuse', failure: neverScheduled(current) };
    if (step.kind === 'pending') {
      triggered = { binding: current, at: current.spec.rescheduleTriggeredAt ?? '' };
      return DONE;
    }
    if (step.kind === 'wait') return step;
    mayClear = approve(current).mayClearGroup;
    triggered = { binding: current, at: step.triggeredAt };
    return { kind: 'write', isLast: true };
  };
  const send = async (_write: unknown, signal: AbortSignal) => {
    const annotations = journal?.annotation();
    const write = { triggeredAt: triggered.at, annotations, dryRun, signal };
    const cleared = mayClear
      ? await reset?.clear(triggered.binding, { dryRun, signal })
      : undefined;
    const written = await route.write(cleared ?? triggered.binding, write);
    journal?.note(written);
  };
  const timedOut = (waitingFor: string) => {
    const cause = `timed out after ${formatDuration(timeout)} waiting for ${waitingFor}`;
    return new Failure(`${describeWorkloadOf(binding)} was not rebalanced: ${cause}`);
  };
  try {
    // A second trigger could move the workload again.
    await runToCompletion(binding, { poll, nextStep, send, isRepeatable: false, onWait, timedOut });
  } catch (error) {
    await reset?.putBack();
    throw error;
  }
  return { ...triggered, reset };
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
export async function awaitScheduling(
  triggered: PendingTrigger,
  poll: PollOptions,
  onWait: (reason: string) => void,
): Promise<Binding> {
  const workload = describeWorkloadOf(triggered.binding);
  let latest = triggered.binding;
  const failure = (problem: string) => {
    const reason = schedulerSays(latest) ?? 'the scheduler has not answered';
    return new Failure(`${workload} ${problem}: ${reason}`, {
      hint: stillArmed(triggered, latest),
    });
  };
  const nextStep = (current: Binding): Step<never> => {
    latest = current;
    const outcome = outcomeOf(triggered, current);
    if (outcome === 'failed') return { kind: 'refuse', failure: failure('could not be scheduled') };
    return outcome ? DONE : { kind: 'wait', reason: 'the scheduler' };
  };
  const timedOut = () => failure(`was not scheduled within ${formatDuration(poll.timeout)}`);
  const result = await catchFailure(
    runToCompletion(triggered.binding, { poll, nextStep, onWait, timedOut }),
  );
  if (!(result instanceof Failure)) return result;
  if (!hasArrived(triggered, latest)) {
    triggered.reset?.warnIfCleared('its WorkloadRebalancer is still to be acted on');
    throw result;
  }
  const isWithdrawn = await triggered.reset?.putBack();
  throw isWithdrawn ? new Failure(result.message, { hint: WITHDRAWN }) : result;
}
