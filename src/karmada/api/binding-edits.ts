// Changes to a binding, as pure functions from binding to binding.
import type { EvictionTask } from './binding-schema.ts';
import type { Binding, Target } from './binding.ts';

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

export function withTasks(binding: Binding, gracefulEvictionTasks: EvictionTask[]): Binding {
  return { ...binding, spec: { ...binding.spec, gracefulEvictionTasks } };
}

export function withObservedGroup(binding: Binding, group: string | undefined): Binding {
  return { ...binding, status: { ...binding.status, schedulerObservingAffinityName: group } };
}
