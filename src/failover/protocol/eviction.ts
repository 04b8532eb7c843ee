// An eviction is a held task in the binding's spec, and a record of its progress beside it.
import { picklist, type InferOutput } from 'valibot';
import type { Failure } from '../../base/errors.ts';
import { targets, type EvictionTask } from '../../karmada/api/binding-schema.ts';
import {
  isBuiltInFailover,
  placedClusters,
  tasksOf,
  type Binding,
} from '../../karmada/api/binding.ts';
import { ClusterAnnotation } from '../../karmada/api/cluster-annotation.ts';
import { malformedPin } from '../../karmada/api/pins.ts';
import { OUR_NAME } from '../../karmada/api/resources.ts';
import {
  boolean,
  fieldsAndMore,
  integer,
  listOf,
  optional,
  text,
  timestamp,
} from '../../kube/schema.ts';
import type { Observation } from '../../moves/observation.ts';

export const PURGE_MODES = ['Gracefully', 'Directly', 'Never'] as const;
export type PurgeMode = (typeof PURGE_MODES)[number];

export const DEFAULT_GRACE_SECONDS = 600;

const progressSchema = fieldsAndMore({
  /** What was asked for. The task's own purgeMode changes as the eviction goes on. */
  purge: picklist(PURGE_MODES),
  /** The placement to which an undo goes back. */
  before: optional(targets),
  /** The affinity group that goes with it. */
  group: optional(text),
  /** The binding's generation once the eviction was written. */
  generation: optional(integer),
  /** Not on the task: before v1.15.6 and v1.16.3, Karmada applies a task's to those after it too. */
  gracePeriodSeconds: optional(integer),
  deleteData: optional(boolean),
  /** What was asked for, while `purge` is Never only because a purge would delete data. */
  heldForData: optional(picklist(PURGE_MODES)),
  /** The claims that the member made, and that stay there. */
  leftClaims: optional(listOf(text)),
  /** How many restores have gone back. */
  failedRestores: optional(integer),
  /** Whether the replacement has ever been healthy. */
  replaced: optional(boolean),
  purgeStartedAt: optional(timestamp),
  purged: optional(boolean),
  nudgedAt: optional(timestamp),
  /** Whether the new Work has been checked for the preserved state. */
  stateChecked: optional(boolean),
});

export type Progress = InferOutput<typeof progressSchema>;

export const PROGRESS = new ClusterAnnotation('eviction', progressSchema);

export interface Eviction {
  cluster: string;
  task: EvictionTask;
  progress: Progress;
  startedAt: number;
}

/** Also reads the older names. Undefined for anything else. */
export function purgeModeNamed(name = ''): PurgeMode | undefined {
  const current = { immediately: 'directly', graciously: 'gracefully' }[name.toLowerCase()];
  return PURGE_MODES.find((mode) => mode.toLowerCase() === (current ?? name.toLowerCase()));
}

/** The progress that a task shows by itself. */
export function progressOf(task: EvictionTask): Progress {
  const purge = purgeModeNamed(task.purgeMode) ?? 'Gracefully';
  return { purge, purgeStartedAt: purge === 'Directly' ? task.creationTimestamp : undefined };
}

/** In place of a record that cannot be read. It may have said Never, so the old copy is held. */
function cautiousProgress(task: EvictionTask): Progress {
  const progress = progressOf(task);
  return progress.purge === 'Directly' ? progress : { purge: 'Never' };
}

/** Ours, oldest first: the tasks that we wrote, and those of Karmada's failover that we adopted. */
export function evictionsOf(binding: Binding): Eviction[] {
  return tasksOf(binding).flatMap((task) => {
    const cluster = task.fromCluster;
    const recorded = PROGRESS.isMalformed(binding, cluster)
      ? cautiousProgress(task)
      : PROGRESS.read(binding, cluster);
    const isAdopted =
      isBuiltInFailover(task.producer) && task.suppressDeletion === true && recorded;
    if (task.producer !== OUR_NAME && !isAdopted) return [];
    const startedAt = Date.parse(task.creationTimestamp ?? '') || 0;
    return [{ cluster, task, progress: recorded ?? progressOf(task), startedAt }];
  });
}

export function evictionFrom(binding: Binding, cluster: string): Eviction | undefined {
  return evictionsOf(binding).find((eviction) => eviction.cluster === cluster);
}

export function clustersHeldForData(evictions: readonly Eviction[]): string[] {
  return evictions.filter(({ progress }) => progress.heldForData).map(({ cluster }) => cluster);
}

/** A task has its own if Karmada wrote it, or an earlier release of ours. */
export function graceSeconds({ task, progress }: Eviction): number {
  return task.gracePeriodSeconds ?? progress.gracePeriodSeconds ?? DEFAULT_GRACE_SECONDS;
}

export function graceEnd(eviction: Eviction): number {
  return eviction.startedAt + graceSeconds(eviction) * 1000;
}

/** The clusters whose Works the next step may depend on. */
export function worksNeeded(binding: Binding): string[] {
  return tasksOf(binding).flatMap(({ fromCluster }) => {
    const eviction = evictionFrom(binding, fromCluster);
    if (!eviction) return [];
    const hasState = eviction.task.preservedLabelState && !eviction.progress.stateChecked;
    const replacements = hasState ? placedClusters(binding) : [];
    return eviction.progress.purged ? replacements : [fromCluster, ...replacements];
  });
}

/** For telling the user. The protocol keeps whatever such a record may have been about. */
export function malformedRecord({ binding, dependencies }: Observation): Failure | undefined {
  return PROGRESS.failureOn(binding) ?? dependencies.map(malformedPin).find(Boolean);
}
