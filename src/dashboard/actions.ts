// The command lines that the screen's actions stand for.
import { groupBy } from '../base/collections.ts';
import type { Workload } from '../karmada/api/binding.ts';
import { groupOf } from '../kube/objects.ts';
import type { ActionName } from './screen/tab.ts';

const WORDS: Record<ActionName, string[]> = {
  rebalance: ['rebalance'],
  evict: ['failover', 'evict'],
  release: ['failover', 'release'],
  restore: ['failover', 'restore'],
};

export function onWorkloads(
  action: ActionName,
  workloads: Workload[],
  cluster: string | undefined,
): string[][] {
  const named = (resource: Workload) =>
    `${[resource.kind.toLowerCase(), groupOf(resource.apiVersion)].filter(Boolean).join('.')}/${resource.name}`;
  return [...groupBy(workloads, (each) => each.namespace)].map(([namespace, own]) => [
    ...WORDS[action],
    ...own.map(named),
    ...(namespace ? ['-n', namespace] : []),
    ...(cluster ? [`--cluster=${cluster}`] : []),
  ]);
}

export function onClusters(
  action: ActionName,
  clusters: string[],
  namespace: string | undefined,
): string[][] {
  return clusters.map((cluster) => [
    ...WORDS[action],
    '--all',
    namespace ? `--namespace=${namespace}` : '-A',
    `--cluster=${cluster}`,
  ]);
}
