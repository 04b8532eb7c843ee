// The eviction protocol: one pure function from what is observed, and the intent for one cluster,
// to the next step. Each step is safe to stop after, and to work out again from scratch.
import { Failure } from '../../base/errors.ts';
import { describeWorkloadOf, isPlacedOn, type Binding } from '../../karmada/api/binding.ts';
import { isTerminating } from '../../karmada/api/work.ts';
import { normalEvent, writeFrom, type Step, type StepEvent } from '../../moves/step.ts';
import { waitForTrigger } from '../../moves/trigger.ts';
import { advanceEviction, cleanUp } from './advance.ts';
import { withoutEviction, withProgress } from './edits.ts';
import {
  evictionFrom,
  hasHealthyReplacement,
  phaseOf,
  taskFor,
  type Eviction,
  type PurgeMode,
} from './eviction.ts';
import type { Observation } from './observation.ts';
import { isData, pinBeforeLeaving } from './pinning.ts';

/** A change of placement, worked out by whoever can predict the scheduler. */
export interface Relocation {
  /** The binding as it is to be written. */
  next: Binding;
  /** Every cluster that the workload is expected to leave. Its data stays on each. */
  vacated: string[];
}

export interface EvictionOverrides {
  purge?: PurgeMode;
  gracePeriodSeconds?: number;
  deleteData?: boolean;
}

export type Intent =
  | { kind: 'continue' }
  | { kind: 'evict'; relocate: (binding: Binding) => Relocation; overrides: EvictionOverrides }
  | { kind: 'undo'; relocate: (binding: Binding) => Relocation }
  | { kind: 'release'; force: boolean };

export const CONTINUE = { kind: 'continue' } as const;

export function nextStep(observation: Observation, cluster: string, intent: Intent): Step {
  const eviction = evictionFrom(observation.binding, cluster);
  switch (intent.kind) {
    case 'evict':
      if (eviction) {
        return (
          applyOverrides(observation, eviction, intent.overrides) ??
          advanceEviction(observation, eviction)
        );
      }
      if (isPlacedOn(observation.binding, cluster)) {
        return evict(observation, cluster, intent.relocate(observation.binding));
      }
      return cleanUp(observation, cluster, { deletesData: intent.overrides.deleteData });
    case 'undo':
      return eviction
        ? undo(observation, eviction, intent.relocate)
        : cleanUp(observation, cluster, { hasJustEnded: true });
    case 'release':
      return eviction
        ? release(observation, eviction, intent.force)
        : cleanUp(observation, cluster, { hasJustEnded: true });
    case 'continue':
      return eviction ? advanceEviction(observation, eviction) : cleanUp(observation, cluster, {});
  }
}

function refuse(binding: Binding, problem: string, hint?: string): Step {
  const workload = describeWorkloadOf(binding);
  return { kind: 'refuse', failure: new Failure(`${workload} ${problem}`, { hint }) };
}

/** Pins the data on each cluster that it leaves, and then writes the placement. */
function relocate(
  observation: Observation,
  { next, vacated }: Relocation,
  summary: string,
  event: StepEvent,
): Step {
  const { binding, now } = observation;
  const pin = vacated
    .map((cluster) => pinBeforeLeaving(observation, cluster, isData))
    .find(Boolean);
  const write = { ...writeFrom(binding, next, summary, event), relocates: true };
  return pin ?? waitForTrigger(binding, next, now) ?? write;
}

function evict(observation: Observation, cluster: string, relocation: Relocation): Step {
  const foreign = taskFor(observation.binding, cluster);
  if (foreign) {
    return refuse(
      observation.binding,
      `is already being evicted from ${cluster} by ${foreign.producer}`,
    );
  }
  const event = normalEvent('Evicted');
  return (
    pinBeforeLeaving(observation, cluster) ??
    relocate(observation, relocation, `evicting from ${cluster}`, event)
  );
}

/** A second `evict` can change the settings. This is how a user asks for a Never copy to go. */
function applyOverrides(
  observation: Observation,
  { cluster, task, progress }: Eviction,
  overrides: EvictionOverrides,
) {
  const isOpen = progress.purgeStartedAt === undefined;
  const purge = (isOpen ? overrides.purge : undefined) ?? progress.purge;
  const gracePeriodSeconds =
    (isOpen ? overrides.gracePeriodSeconds : undefined) ?? task.gracePeriodSeconds;
  const deleteData = overrides.deleteData || progress.deleteData;
  if (
    purge === progress.purge &&
    gracePeriodSeconds === task.gracePeriodSeconds &&
    deleteData === progress.deleteData
  ) {
    return undefined;
  }
  const next = withProgress(
    observation.binding,
    cluster,
    { purge, deleteData },
    { gracePeriodSeconds },
  );
  return writeFrom(
    observation.binding,
    next,
    `changing the settings of its eviction from ${cluster}`,
  );
}

/** Dropping the task alone would delete the old copy, so the placement goes back in the same patch. */
function undo(
  observation: Observation,
  { cluster, progress }: Eviction,
  relocationOf: (binding: Binding) => Relocation,
): Step {
  const work = observation.works.get(cluster);
  if (progress.purgeStartedAt || !work || isTerminating(work)) {
    const hint = '`failover release` and then `rebalance` send it back, as a new copy';
    return refuse(
      observation.binding,
      `no longer runs on ${cluster}, so there is nothing to put back`,
      hint,
    );
  }
  const relocation = relocationOf(observation.binding);
  const event = normalEvent('EvictionUndone');
  return relocate(observation, relocation, `putting it back on ${cluster}`, event);
}

function release(observation: Observation, eviction: Eviction, force: boolean): Step {
  const { binding, now } = observation;
  const { cluster, progress } = eviction;
  const isSpare =
    phaseOf(binding, eviction, now) === 'ReadyToPurge' && hasHealthyReplacement(binding);
  if (!force && !progress.purgeStartedAt && !isSpare) {
    const hint =
      '`failover evict` finishes the eviction, and `failover undo` reverses it; --force deletes that copy';
    return refuse(binding, `still runs on ${cluster}, and a release would delete that copy`, hint);
  }
  const event = normalEvent('Released');
  return writeFrom(
    observation.binding,
    withoutEviction(binding, cluster),
    `lifting the quarantine of ${cluster}`,
    event,
  );
}
