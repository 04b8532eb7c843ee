// The steps that begin a surge: record it, pin the dependencies, then hold the old replicas and move.
import {
  failedScheduledCondition,
  observedGroup,
  type Binding,
} from '../../karmada/api/binding.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { withHolds } from '../holds.ts';
import type { Observation } from '../observation.ts';
import { pinAll } from '../pinning.ts';
import { isPlacementSettled } from '../replacement.ts';
import { writeFrom, writeGroup, type GroupChange, type Step, type StepEvent } from '../step.ts';
import { isSchedulerBusy, SCHEDULER_BUSY, waitForTrigger } from '../trigger.ts';
import { surgeOf, withSurge, type Surge } from './record.ts';

export interface SurgeStart {
  /** The binding with its trigger or its new placement. The holds are added to that same patch. */
  next: Binding;
  /** The affinity group that a written placement belongs to. */
  group?: GroupChange;
  /** Milliseconds; zero means no limit. */
  timeout: number;
  record: Omit<Surge, 'stage' | 'before' | 'group' | 'deadline' | 'wasFailing'>;
  summary: string;
  event: StepEvent;
}

export function startSurge(observation: Observation, start: SurgeStart): Step {
  const { binding, now } = observation;
  const prepared = surgeOf(binding);
  const before = binding.spec.clusters ?? [];
  const surge: Surge = {
    ...start.record,
    stage: 'Preparing',
    before,
    group: prepared ? prepared.group : observedGroup(binding),
    // Stored times have whole seconds, and the limit must not be cut short.
    deadline: start.timeout > 0 ? formatTimestamp(now + start.timeout + 999) : undefined,
    wasFailing: failedScheduledCondition(binding) ? true : undefined,
  };
  if (!prepared) return writeFrom(binding, withSurge(binding, surge), 'recording the move');

  // The scheduler may choose otherwise than predicted, so every cluster is pinned and held.
  const pin = pinAll(
    observation,
    before.map(({ name }) => name),
  );
  if (pin) return pin;
  // A scheduling in flight would overwrite the group, or act on the trigger before the holds.
  if (isSchedulerBusy(binding) && !isPlacementSettled(binding)) return SCHEDULER_BUSY;
  const held = surge.isPlain ? start.next : withHolds(start.next, before, now);
  const next = withSurge(held, { ...surge, stage: 'Moving' });
  return (
    waitForTrigger(binding, next, now) ??
    writeGroup(binding, start.group) ?? {
      ...writeFrom(binding, next, start.summary, start.event),
      relocates: true,
    }
  );
}
