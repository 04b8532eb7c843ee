// The eviction protocol: one pure function from what is observed, and what is wished for one
// cluster, to the next step. Each step is safe to stop after, and to work out again from scratch.
import { Failure } from '../../base/errors.ts';
import { describeWorkload, isPlacedOn, type Binding } from '../../karmada/api/binding.ts';
import { carryOn, tidyUp, write } from './advance.ts';
import { advanced, released } from './edits.ts';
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
import type { Observation, Step, Write } from '../../moves/step.ts';

/** A change of placement, worked out by whoever can predict the scheduler. */
export interface Relocation {
  /** The binding as it is to be written. */
  next: Binding;
  /** Every cluster that the workload is expected to leave. Its data stays on each. */
  vacated: string[];
}

export interface Amendment {
  purge?: PurgeMode;
  gracePeriodSeconds?: number;
  deleteData?: boolean;
}

export type Wish =
  | { kind: 'continue' }
  | { kind: 'evict'; relocate: (binding: Binding) => Relocation; amendment: Amendment }
  | { kind: 'undo'; relocate: (binding: Binding) => Relocation }
  | { kind: 'release'; force: boolean };

export const CONTINUE = { kind: 'continue' } as const;

export function nextStep(seen: Observation, cluster: string, wish: Wish): Step {
  const eviction = evictionFrom(seen.binding, cluster);
  switch (wish.kind) {
    case 'evict':
      if (eviction) return amend(seen, eviction, wish.amendment) ?? carryOn(seen, eviction);
      if (isPlacedOn(seen.binding, cluster)) {
        return evict(seen, cluster, wish.relocate(seen.binding));
      }
      return tidyUp(seen, cluster, { deletesData: wish.amendment.deleteData });
    case 'undo':
      return eviction
        ? undo(seen, eviction, wish.relocate)
        : tidyUp(seen, cluster, { isAwaited: true });
    case 'release':
      return eviction
        ? release(seen, eviction, wish.force)
        : tidyUp(seen, cluster, { isAwaited: true });
    case 'continue':
      return eviction ? carryOn(seen, eviction) : tidyUp(seen, cluster, {});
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
  const workload = describeWorkload(binding.spec.resource);
  return { kind: 'refuse', failure: new Failure(`${workload} ${problem}`, { hint }) };
}

function pinData(seen: Observation, { vacated }: Relocation): Write | undefined {
  return vacated.map((cluster) => pinBeforeLeaving(seen, cluster, isData)).find(Boolean);
}

function evict(seen: Observation, cluster: string, relocation: Relocation): Step {
  const foreign = taskFor(seen.binding, cluster);
  if (foreign) {
    return refuse(seen.binding, `is already being evicted from ${cluster} by ${foreign.producer}`);
  }
  const event = { type: 'Normal', reason: 'Evicted' } as const;
  return (
    pinBeforeLeaving(seen, cluster) ??
    pinData(seen, relocation) ??
    write(seen, relocation.next, `evict it from ${cluster}`, event)
  );
}

/** A second `evict` can change the terms. This is how a user asks for a Never copy to go. */
function amend(seen: Observation, { cluster, task, progress }: Eviction, amendment: Amendment) {
  const isOpen = progress.purgeStartedAt === undefined;
  const purge = (isOpen ? amendment.purge : undefined) ?? progress.purge;
  const gracePeriodSeconds =
    (isOpen ? amendment.gracePeriodSeconds : undefined) ?? task.gracePeriodSeconds;
  const deleteData = amendment.deleteData || progress.deleteData;
  if (
    purge === progress.purge &&
    gracePeriodSeconds === task.gracePeriodSeconds &&
    deleteData === progress.deleteData
  ) {
    return undefined;
  }
  const next = advanced(seen.binding, cluster, { purge, deleteData }, { gracePeriodSeconds });
  return write(seen, next, `change the terms of its eviction from ${cluster}`);
}

/** Dropping the task alone would delete the old copy, so the placement goes back in the same patch. */
function undo(
  seen: Observation,
  { cluster, progress }: Eviction,
  relocate: (binding: Binding) => Relocation,
): Step {
  const work = seen.works.get(cluster);
  if (progress.purgeStartedAt || !work || work.isTerminating) {
    const hint = '`failover release` and then `rebalance` send it back, as a new copy';
    return refuse(
      seen.binding,
      `no longer runs on ${cluster}, so there is nothing to put back`,
      hint,
    );
  }
  const relocation = relocate(seen.binding);
  const event = { type: 'Normal', reason: 'EvictionUndone' } as const;
  return (
    pinData(seen, relocation) ?? write(seen, relocation.next, `put it back on ${cluster}`, event)
  );
}

function release(seen: Observation, eviction: Eviction, force: boolean): Step {
  const { binding, now } = seen;
  const { cluster, progress } = eviction;
  const isSpare =
    phaseOf(binding, eviction, now) === 'ReadyToPurge' && hasHealthyReplacement(binding);
  if (!force && !progress.purgeStartedAt && !isSpare) {
    const hint =
      '`failover evict` finishes the eviction, and `failover undo` reverses it; --force deletes that copy';
    return refuse(binding, `still runs on ${cluster}, and a release would delete that copy`, hint);
  }
  const event = { type: 'Normal', reason: 'Released' } as const;
  return write(seen, released(binding, cluster), `lift the quarantine of ${cluster}`, event);
}
