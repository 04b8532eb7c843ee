// An eviction is a held task in the binding's spec, and a record of its progress beside it.
import { picklist, type InferOutput } from 'valibot';
import { targets, type EvictionTask } from '../../karmada/api/binding-schema.ts';
import {
  isBuiltInFailover,
  isObserved,
  failedScheduledCondition,
  type Binding,
} from '../../karmada/api/binding.ts';
import { unreadyClusters } from '../../status/health.ts';
import { ClusterAnnotation } from '../../karmada/api/cluster-annotation.ts';
import { OUR_NAME } from '../../karmada/api/resources.ts';
import { fieldsAndMore, optional, timestamp, boolean } from '../../kube/schema.ts';

export const PURGE_MODES = ['Gracefully', 'Directly', 'Never'] as const;
export type PurgeMode = (typeof PURGE_MODES)[number];

export const DEFAULT_GRACE_SECONDS = 600;

const progressSchema = fieldsAndMore({
  /** What was asked for. The task's own purgeMode changes as the eviction goes on. */
  purge: picklist(PURGE_MODES),
  /** The placement to which an undo goes back. */
  before: optional(targets),
  deleteData: optional(boolean),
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

export type Phase =
  'Scheduling' | 'Stuck' | 'WaitingForHealth' | 'Held' | 'ReadyToPurge' | 'Purging' | 'Quarantined';

/** Also reads the older names. Undefined for anything else. */
export function purgeModeNamed(name = ''): PurgeMode | undefined {
  const current = { immediately: 'directly', graciously: 'gracefully' }[name.toLowerCase()];
  return PURGE_MODES.find((mode) => mode.toLowerCase() === (current ?? name.toLowerCase()));
}

export function tasksOf({ spec }: Binding): EvictionTask[] {
  return spec.gracefulEvictionTasks ?? [];
}

export function taskFor(binding: Binding, cluster: string): EvictionTask | undefined {
  return tasksOf(binding).find(({ fromCluster }) => fromCluster === cluster);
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

export function graceEnd({ task, startedAt }: Eviction): number {
  return startedAt + (task.gracePeriodSeconds ?? DEFAULT_GRACE_SECONDS) * 1000;
}

/** No field says that the scheduler has handled a task, but only success makes it observe one. */
export function hasReplacement(binding: Binding): boolean {
  const { clusters = [], replicas } = binding.spec;
  const isStillListed = clusters.some(({ name }) => taskFor(binding, name));
  return isObserved(binding) && !isStillListed && (clusters.length > 0 || !replicas);
}

export function hasHealthyReplacement(binding: Binding): boolean {
  return hasReplacement(binding) && unreadyClusters(binding).length === 0;
}

export function phaseOf(binding: Binding, eviction: Eviction, now: number): Phase {
  const { purge, purged, purgeStartedAt } = eviction.progress;
  if (purged) return 'Quarantined';
  if (purgeStartedAt) return 'Purging';
  if (!hasReplacement(binding)) {
    return failedScheduledCondition(binding) && !isObserved(binding) ? 'Stuck' : 'Scheduling';
  }
  if (purge === 'Never') return 'Held';
  const isDue = purge === 'Directly' || hasHealthyReplacement(binding) || now >= graceEnd(eviction);
  return isDue ? 'ReadyToPurge' : 'WaitingForHealth';
}
