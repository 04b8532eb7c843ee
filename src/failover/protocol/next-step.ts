// The eviction protocol: one pure function from what is observed, and what is wished for one
// cluster, to the next step. Each step is safe to stop after, and to work out again from scratch.
import { Failure } from '../../base/errors.ts';
import { describeWorkloadOf, isPlacedOn, type Binding } from '../../karmada/api/binding.ts';
import type { Observation, Step, Write } from '../../moves/step.ts';
import { advanceEviction, cleanUp, write } from './advance.ts';
import { withoutEviction, withProgress } from './edits.ts';
import {
  evictionFrom,
  hasHealthyReplacement,
  phaseOf,
  taskFor,
  tasksOf,
  type Eviction,
  type PurgeMode,
} from './eviction.ts';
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
      if (eviction)
        return (
          applyOverrides(observation, eviction, intent.overrides) ??
          advanceEviction(observation, eviction)
        );
      if (isPlacedOn(observation.binding, cluster)) {
        return evict(observation, cluster, intent.relocate(observation.binding));
      }
      return cleanUp(observation, cluster, { deletesData: intent.overrides.deleteData });
    case 'undo':
      return eviction
        ? undo(observation, eviction, intent.relocate)
        : cleanUp(observation, cluster, { isAwaited: true });
    case 'release':
      return eviction
        ? release(observation, eviction, intent.force)
        : cleanUp(observation, cluster, { isAwaited: true });
    case 'continue':
      return eviction ? advanceEviction(observation, eviction) : cleanUp(observation, cluster, {});
  }
}

/** The clusters whose Works the next step may depend on. */
export function worksNeeded(binding: Binding): string[] {
  return tasksOf(binding).flatMap(({ fromCluster }) => {
    const eviction = evictionFrom(binding, fromCluster);
    if (!eviction) return [];
    const hasState = eviction.task.preservedLabelState && !eviction.progress.stateChecked;
    const replacements = hasState ? (binding.spec.clusters ?? []).map(({ name }) => name) : [];
    return eviction.progress.purged ? replacements : [fromCluster, ...replacements];
  });
}

function refuse(binding: Binding, problem: string, hint?: string): Step {
  const workload = describeWorkloadOf(binding);
  return { kind: 'refuse', failure: new Failure(`${workload} ${problem}`, { hint }) };
}

function pinData(observation: Observation, { vacated }: Relocation): Write | undefined {
  return vacated.map((cluster) => pinBeforeLeaving(observation, cluster, isData)).find(Boolean);
}

function evict(observation: Observation, cluster: string, relocation: Relocation): Step {
  const foreign = taskFor(observation.binding, cluster);
  if (foreign) {
    return refuse(
      observation.binding,
      `is already being evicted from ${cluster} by ${foreign.producer}`,
    );
  }
  const event = { type: 'Normal', reason: 'Evicted' } as const;
  return (
    pinBeforeLeaving(observation, cluster) ??
    pinData(observation, relocation) ??
    write(observation, relocation.next, `evict it from ${cluster}`, event)
  );
}

/** A second `evict` can change the terms. This is how a user asks for a Never copy to go. */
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
  return write(observation, next, `change the terms of its eviction from ${cluster}`);
}

/** Dropping the task alone would delete the old copy, so the placement goes back in the same patch. */
function undo(
  observation: Observation,
  { cluster, progress }: Eviction,
  relocate: (binding: Binding) => Relocation,
): Step {
  const work = observation.works.get(cluster);
  if (progress.purgeStartedAt || !work || work.isTerminating) {
    const hint = '`failover release` and then `rebalance` send it back, as a new copy';
    return refuse(
      observation.binding,
      `no longer runs on ${cluster}, so there is nothing to put back`,
      hint,
    );
  }
  const relocation = relocate(observation.binding);
  const event = { type: 'Normal', reason: 'EvictionUndone' } as const;
  return (
    pinData(observation, relocation) ??
    write(observation, relocation.next, `put it back on ${cluster}`, event)
  );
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
  const event = { type: 'Normal', reason: 'Released' } as const;
  return write(
    observation,
    withoutEviction(binding, cluster),
    `lift the quarantine of ${cluster}`,
    event,
  );
}
