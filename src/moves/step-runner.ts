// Carries the protocol through from the command line, with no controller running.
import { Failure } from '../base/errors.ts';
import { observe } from '../failover/observe.ts';
import {
  describeWorkloadOf,
  failedScheduledCondition,
  isObserved,
  resourceOf,
  type Binding,
} from '../karmada/api/binding.ts';
import type { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import { pollUntil, reread, type PollOptions } from '../karmada/fleet/poll.ts';
import { isConflict, isNotFound, isTransient } from '../kube/api/errors.ts';
import { formatDuration } from '../kube/duration.ts';
import { Dependencies, readDependencies } from '../propagation/dependencies.ts';
import type { Observation, Step, Write } from './step.ts';

export interface StepRun {
  fleet: LiveFleet;
  wait: PollOptions;
  /** The next step. It may throw to stop. */
  decide: (observation: Observation) => Step;
  onWait: (reason: string) => void;
  onWrite: (write: Write) => void;
}

// A scheduling in flight can overwrite a change of placement, so one waits this long for it.
export const PATIENCE_WITH_SCHEDULER = 5000;

export function isSchedulerBusy(binding: Binding): boolean {
  return !isObserved(binding) && !failedScheduledCondition(binding);
}

async function rereadAll(
  { client }: LiveFleet,
  bindings: Binding[],
  signal: AbortSignal,
): Promise<Binding[]> {
  const current = bindings.map((binding) =>
    reread(client, binding, signal).catch((error: unknown) => {
      if (isNotFound(error)) return [];
      throw error;
    }),
  );
  return (await Promise.all(current)).flat();
}

/** Gives the binding once there is nothing left to do. */
export async function runToCompletion(
  binding: Binding,
  { fleet, wait, decide, onWait, onWrite }: StepRun,
): Promise<Binding> {
  const { namespace } = binding.metadata;
  const all = namespace
    ? await readDependencies(fleet, undefined, namespace)
    : new Dependencies([]);
  const started = fleet.clock.now();
  let waitingFor = 'the server';
  const exceeded = () => {
    const message = `timed out after ${formatDuration(wait.timeout)} waiting for ${waitingFor}`;
    return new Failure(`${describeWorkloadOf(binding)}: ${message}`, {
      hint: 'nothing is lost; run the same command again to carry on',
    });
  };

  const advance = async (current: Binding, signal: AbortSignal): Promise<Binding | undefined> => {
    const observation = await observe(
      fleet,
      current,
      await rereadAll(fleet, all.of(binding), signal),
    );
    const step = decide(observation);
    if (step.kind === 'done') return current;
    if (step.kind === 'refuse') throw step.failure;
    const isTooSoon =
      isSchedulerBusy(current) && fleet.clock.now() - started < PATIENCE_WITH_SCHEDULER;
    if (step.kind === 'wait' || (isTooSoon && relocates(step))) {
      waitingFor =
        step.kind === 'wait' ? step.reason : 'the scheduler to finish with an earlier change';
      onWait(waitingFor);
      return undefined;
    }
    await fleet.client.patch(resourceOf(step.target), step.target, step.changes, { signal });
    onWrite(step);
    return advance(await reread(fleet.client, current, signal), signal);
  };

  // Every step is worked out afresh, so one that may or may not have happened is safe to retry.
  return pollUntil(binding, wait, exceeded, (current, signal) =>
    advance(current, signal).catch((error: unknown) => {
      if (isConflict(error) || isTransient(error)) return undefined;
      throw error;
    }),
  );
}

function relocates({ event }: Write): boolean {
  return event?.reason === 'Evicted' || event?.reason === 'EvictionUndone';
}
