// The changes to a binding that the protocol is made of, as pure functions from binding to binding.
import type { EvictionTask } from '../../karmada/api/binding-schema.ts';
import type { Binding, Target } from '../../karmada/api/binding.ts';
import { OUR_NAME } from '../../karmada/api/resources.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { evictionFrom, PROGRESS, tasksOf, type Progress, type PurgeMode } from './eviction.ts';
import { TIMERS } from './timers.ts';

/** How to evict. */
export interface EvictionSpec {
  reason: 'ApplicationFailure' | 'ManualEviction';
  purge: PurgeMode;
  gracePeriodSeconds: number;
  deleteData?: boolean;
  /** Labels for Karmada to put on the replacement. */
  state?: Record<string, string>;
}

export function withAnnotations(binding: Binding, changes: Record<string, string | null>): Binding {
  const merged = Object.entries({ ...binding.metadata.annotations, ...changes });
  const annotations = Object.fromEntries(
    merged.filter((entry): entry is [string, string] => entry[1] !== null),
  );
  return { ...binding, metadata: { ...binding.metadata, annotations } };
}

export function withClusters(binding: Binding, clusters: Binding['spec']['clusters']): Binding {
  return { ...binding, spec: { ...binding.spec, clusters } };
}

export function withoutCluster(targets: readonly Target[] = [], cluster: string) {
  return targets.filter(({ name }) => name !== cluster).map((target) => ({ ...target }));
}

function withTasks(binding: Binding, gracefulEvictionTasks: EvictionTask[]): Binding {
  return { ...binding, spec: { ...binding.spec, gracefulEvictionTasks } };
}

/** The task is held, so that Karmada never drops it. It goes last, where state is read from. */
export function withEviction(
  binding: Binding,
  cluster: string,
  evictionSpec: EvictionSpec,
  now: number,
): Binding {
  const { reason, purge, gracePeriodSeconds, deleteData, state } = evictionSpec;
  const before = binding.spec.clusters ?? [];
  const task: EvictionTask = {
    fromCluster: cluster,
    producer: OUR_NAME,
    reason,
    message: 'held until `kubectl karmada failover release`',
    purgeMode: purge,
    suppressDeletion: true,
    replicas: before.find(({ name }) => name === cluster)?.replicas,
    gracePeriodSeconds,
    creationTimestamp: formatTimestamp(now),
    ...(state && {
      preservedLabelState: state,
      clustersBeforeFailover: before.map(({ name }) => name),
    }),
  };
  const purgeStartedAt = purge === 'Directly' ? task.creationTimestamp : undefined;
  const annotations = {
    ...PROGRESS.write(cluster, {
      purge,
      before,
      deleteData: deleteData || undefined,
      purgeStartedAt,
    }),
    ...TIMERS.write(cluster, undefined),
  };
  return withAnnotations(
    withTasks(withClusters(binding, withoutCluster(before, cluster)), [...tasksOf(binding), task]),
    annotations,
  );
}

export function withProgress(
  binding: Binding,
  cluster: string,
  progress: Partial<Progress>,
  task: Partial<EvictionTask> = {},
): Binding {
  const eviction = evictionFrom(binding, cluster);
  if (!eviction) return binding;
  const tasks = tasksOf(binding).map((each) =>
    each === eviction.task ? { ...each, ...task } : each,
  );
  return withAnnotations(
    withTasks(binding, tasks),
    PROGRESS.write(cluster, { ...eviction.progress, ...progress }),
  );
}

export function withoutEviction(binding: Binding, cluster: string): Binding {
  const own = evictionFrom(binding, cluster)?.task;
  const tasks = tasksOf(binding).filter((task) => task !== own);
  return withAnnotations(withTasks(binding, tasks), PROGRESS.write(cluster, undefined));
}
