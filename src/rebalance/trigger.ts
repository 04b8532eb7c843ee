import { Failure } from '../errors.ts';
import { describeWorkload, resourceOf, schedulingFailure } from '../karmada/binding.ts';
import type { Binding } from '../karmada/binding.ts';
import { follow } from '../karmada/follow.ts';
import type { Client } from '../kube/api/client.ts';
import { isConflict } from '../kube/api/errors.ts';
import { formatDuration } from '../kube/duration.ts';
import { withTimeLimit } from '../kube/time.ts';
import { obstacleTo } from './obstacles.ts';
import { nextTriggerStep, outcomeOf } from './progress.ts';

export interface TriggerOptions {
  client: Client;
  /** Milliseconds; zero means no limit. */
  timeout: number;
  signal: AbortSignal;
  /** Told what is being waited for. */
  onWait: (reason: string) => void;
  dryRun?: boolean;
}

const STILL_ARMED =
  'the trigger stays on the binding, so Karmada will rebalance it as soon as it can';

function schedulerSays(binding: Binding): string | undefined {
  const failure = schedulingFailure(binding);
  return failure && [failure.reason, failure.message].filter(Boolean).join(': ');
}

/** Asks for a fresh scheduling, and gives the binding as it was with the trigger in place. */
export function trigger(binding: Binding, options: TriggerOptions): Promise<Binding> {
  const { client, timeout, onWait, dryRun } = options;
  const workload = describeWorkload(binding.spec.resource);
  let waitingFor = 'the server';
  const exceeded = () =>
    new Failure(
      `${workload} was not rebalanced: timed out after ${formatDuration(timeout)} waiting for ${waitingFor}`,
    );

  return withTimeLimit(
    { milliseconds: timeout, signal: options.signal, exceeded },
    async (signal) => {
      const readings = follow(client, binding, signal);
      for (;;) {
        const { value: current, serverTime } = (await readings.next()).value;
        const obstacle = obstacleTo(current);
        if (obstacle) throw obstacle;
        const next = nextTriggerStep(current, serverTime);
        if (next.step === 'pending') return current;
        if (next.step === 'impossible') throw neverScheduled(current);
        if (next.step === 'wait') {
          waitingFor = next.reason;
          onWait(waitingFor);
          continue;
        }
        try {
          const changes = { spec: { rescheduleTriggeredAt: next.triggeredAt } };
          return await client.patch(resourceOf(current), current, changes, { dryRun, signal });
        } catch (error) {
          if (!isConflict(error)) throw error;
          waitingFor = 'others to stop changing its binding';
        }
      }
    },
  );
}

function neverScheduled(binding: Binding): Failure {
  const workload = describeWorkload(binding.spec.resource);
  const reason = schedulerSays(binding);
  if (reason) return new Failure(`${workload} has never been scheduled: ${reason}`);
  return new Failure(`${workload} has no lastScheduledTime, so Karmada would ignore a trigger`, {
    hint: 'rebalancing needs Karmada v1.10 or later, and one scheduling since that upgrade',
  });
}

/** Waits for the scheduler, and gives the binding as it left it. */
export function awaitScheduling(triggered: Binding, options: TriggerOptions): Promise<Binding> {
  const { client, timeout, onWait } = options;
  const workload = describeWorkload(triggered.spec.resource);
  let latest = triggered;
  const exceeded = () => {
    const reason = schedulerSays(latest) ?? 'the scheduler has not answered';
    const message = `${workload} was not scheduled within ${formatDuration(timeout)}: ${reason}`;
    return new Failure(message, { hint: STILL_ARMED });
  };

  onWait('the scheduler');
  return withTimeLimit(
    { milliseconds: timeout, signal: options.signal, exceeded },
    async (signal) => {
      const readings = follow(client, triggered, signal);
      for (;;) {
        latest = (await readings.next()).value.value;
        const outcome = outcomeOf(triggered, latest);
        if (outcome === 'scheduled') return latest;
        if (outcome === 'failed') {
          const message = `${workload} could not be scheduled: ${schedulerSays(latest)}`;
          throw new Failure(message, { hint: STILL_ARMED });
        }
      }
    },
  );
}
