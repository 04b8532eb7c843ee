// The changes to a binding that the protocol is made of, as pure functions from binding to binding.
import {
  withAnnotations,
  withClusters,
  withoutCluster,
  withTasks,
} from '../../karmada/api/binding-edits.ts';
import type { EvictionTask } from '../../karmada/api/binding-schema.ts';
import { observedGroup, tasksOf, type Binding, type Target } from '../../karmada/api/binding.ts';
import { OUR_NAME } from '../../karmada/api/resources.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { withoutHolds } from '../../moves/holds.ts';
import { evictionFrom, PROGRESS, type Progress, type PurgeMode } from './eviction.ts';
import { TIMERS } from './timers.ts';

/** How to evict from one cluster. */
export interface EvictionSpec extends Pick<Progress, 'heldForData' | 'leftClaims'> {
  cluster: string;
  reason: 'ApplicationFailure' | 'ManualEviction';
  purge: PurgeMode;
  gracePeriodSeconds: number;
  deleteData?: boolean;
  /** Labels for Karmada to put on the replacement. */
  state?: Record<string, string>;
}

function taskOf(
  target: Target,
  { reason, purge, state }: EvictionSpec,
  before: Target[],
  now: number,
): EvictionTask {
  return {
    fromCluster: target.name,
    producer: OUR_NAME,
    reason,
    message: 'held until `kubectl karmada failover release`',
    purgeMode: purge,
    suppressDeletion: true,
    replicas: target.replicas,
    creationTimestamp: formatTimestamp(now),
    ...(state && {
      preservedLabelState: state,
      clustersBeforeFailover: before.map(({ name }) => name),
    }),
  };
}

/** Each task is held, so that Karmada never drops it. They go last, where state is read from. */
export function withEvictions(
  binding: Binding,
  evictionSpecs: readonly EvictionSpec[],
  now: number,
): Binding {
  const before = binding.spec.clusters ?? [];
  const shared = {
    before,
    group: observedGroup(binding),
    generation: (binding.metadata.generation ?? 0) + 1,
  };
  const withEviction = (current: Binding, evictionSpec: EvictionSpec) => {
    const { cluster, purge, gracePeriodSeconds, deleteData, heldForData, leftClaims } =
      evictionSpec;
    const target = before.find(({ name }) => name === cluster) ?? { name: cluster };
    const task = taskOf(target, evictionSpec, before, now);
    const purgeStartedAt = purge === 'Directly' ? task.creationTimestamp : undefined;
    const progress = {
      purge,
      ...shared,
      gracePeriodSeconds,
      deleteData: deleteData || undefined,
      heldForData,
      leftClaims,
      purgeStartedAt,
    };
    // The task takes over from a hold, which would keep the old copy beyond its purge.
    const left = withClusters(
      withoutHolds(current, [cluster]),
      withoutCluster(current.spec.clusters, cluster),
    );
    return withAnnotations(withTasks(left, [...tasksOf(current), task]), {
      ...PROGRESS.write(cluster, progress),
      ...TIMERS.write(cluster, undefined),
    });
  };
  return evictionSpecs.reduce(withEviction, binding);
}

/** It also moves a grace period from the task to the record. */
export function withProgress(
  binding: Binding,
  cluster: string,
  progress: Partial<Progress>,
  task: Partial<EvictionTask> = {},
): Binding {
  const eviction = evictionFrom(binding, cluster);
  if (!eviction) return binding;
  const { gracePeriodSeconds = eviction.progress.gracePeriodSeconds, ...own } = eviction.task;
  const tasks = tasksOf(binding).map((each) =>
    each === eviction.task ? { ...own, ...task } : each,
  );
  return withAnnotations(
    withTasks(binding, tasks),
    PROGRESS.write(cluster, { ...eviction.progress, gracePeriodSeconds, ...progress }),
  );
}

export function withoutEviction(binding: Binding, cluster: string): Binding {
  const own = evictionFrom(binding, cluster)?.task;
  const tasks = tasksOf(binding).filter((task) => task !== own);
  return withAnnotations(withTasks(binding, tasks), PROGRESS.write(cluster, undefined));
}
