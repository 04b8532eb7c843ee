import { LONG_AGO } from './objects.js';

/** The binding with a finished eviction from each of the clusters, oldest first. */
export function quarantined(binding, ...clusters) {
  const tasks = clusters.map((fromCluster) => ({
    fromCluster,
    producer: 'kubectl-karmada',
    reason: 'ManualEviction',
    purgeMode: 'Directly',
    suppressDeletion: true,
    creationTimestamp: LONG_AGO,
  }));
  const progress = { purge: 'Gracefully', replaced: true, purgeStartedAt: LONG_AGO, purged: true };
  const notes = clusters.map((name) => [
    `eviction.kubectl-karmada.io/${name}`,
    JSON.stringify(progress),
  ]);
  const annotations = { ...binding.metadata.annotations, ...Object.fromEntries(notes) };
  return {
    ...binding,
    metadata: { ...binding.metadata, annotations },
    spec: { ...binding.spec, gracefulEvictionTasks: tasks },
  };
}
