// A workload's quarantines and open surge, as `failover status` gives them to scripts.
import { advanceEviction } from '../failover/protocol/advance.ts';
import { evictionsOf, graceEnd, type Eviction } from '../failover/protocol/eviction.ts';
import { phaseOf, replacementFor } from '../failover/protocol/phase.ts';
import { isBuiltInFailover } from '../karmada/api/binding.ts';
import { sortedTargets } from '../karmada/api/targets.ts';
import { holdsOn } from '../moves/holds.ts';
import type { Observation } from '../moves/observation.ts';
import { waitFor } from '../moves/replacement.ts';
import type { Step } from '../moves/step.ts';
import { advanceSurge } from '../moves/surge/advance.ts';
import { deadlineOf, surgeOf } from '../moves/surge/record.ts';
import type { TargetItem } from './move.ts';

export interface QuarantineItem {
  cluster: string;
  reason?: string;
  since?: string;
  ageSeconds: number;
  phase:
    | 'Scheduling'
    | 'Stuck'
    | 'WaitingForHealth'
    | 'Held'
    | 'ReadyToPurge'
    | 'Purging'
    | 'Quarantined';
  graceLeftSeconds?: number;
  purgeMode: 'Gracefully' | 'Directly' | 'Never';
  adopted: boolean;
  /** Set while the old copy is Held only because its purge would delete data. */
  heldForData?: true;
  waitingFor?: string;
  nextStep?: string;
}

export interface SurgeItem {
  stage: 'Preparing' | 'Moving' | 'Finished' | 'WentBack';
  before: TargetItem[];
  held: TargetItem[];
  deadline?: string;
  overdue: boolean;
  restores?: string;
  waitingFor?: string;
  warning?: string;
}

export const seconds = (milliseconds: number) => Math.max(Math.floor(milliseconds / 1000), 0);

function awaited(observation: Observation, eviction: Eviction, step: Step): string | undefined {
  if (step.kind === 'refuse') return waitFor(replacementFor(observation, eviction)).reason;
  return step.kind === 'wait' ? step.reason : undefined;
}

export function quarantineItems(observation: Observation): QuarantineItem[] {
  const { binding, now } = observation;
  return evictionsOf(binding).map((eviction) => {
    const { cluster, task, progress, startedAt } = eviction;
    const step = advanceEviction(observation, eviction);
    const phase = phaseOf(observation, eviction);
    // Once the old copy is gone, a step without an Event is only bookkeeping.
    const isNews =
      step.kind === 'write' && (!progress.purged || step.target !== binding || step.event);
    return {
      cluster,
      reason: task.reason,
      since: task.creationTimestamp,
      ageSeconds: seconds(now - startedAt),
      phase,
      graceLeftSeconds:
        phase === 'WaitingForHealth' ? seconds(graceEnd(eviction) - now) : undefined,
      purgeMode: progress.purge,
      adopted: isBuiltInFailover(task.producer),
      heldForData: progress.heldForData && true,
      waitingFor: awaited(observation, eviction, step),
      nextStep: isNews ? step.summary : undefined,
    };
  });
}

export function surgeItem(observation: Observation): SurgeItem | undefined {
  const { binding, now } = observation;
  const surge = surgeOf(binding);
  if (!surge) return undefined;
  const { stage, before, deadline, restores } = surge;
  const step = advanceSurge(observation, surge);
  return {
    stage,
    before: sortedTargets(before),
    held: sortedTargets(holdsOn(binding)),
    deadline,
    overdue: now >= deadlineOf(surge),
    restores,
    waitingFor: step.kind === 'wait' ? step.reason : undefined,
    warning: step.kind === 'refuse' ? step.failure.message : undefined,
  };
}
