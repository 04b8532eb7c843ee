// The health of a workload in each of its clusters, as its binding reports it.
import { fieldAt } from '../base/json.ts';
import { isObserved, type Binding, type Target } from '../karmada/api/binding.ts';

export interface MemberHealth {
  health: 'Healthy' | 'Unhealthy' | 'Unknown';
  ready: number;
}

export function healthIn({ status }: Binding, { name, replicas = 0 }: Target): MemberHealth {
  const item = status?.aggregatedStatus?.find(({ clusterName }) => clusterName === name);
  const health =
    item?.health === 'Healthy' || item?.health === 'Unhealthy' ? item.health : 'Unknown';
  const reported = fieldAt(item?.status, 'readyReplicas');
  if (typeof reported === 'number') return { health, ready: reported };
  // Not every kind counts its ready replicas.
  return { health, ready: health === 'Healthy' ? replicas : 0 };
}

/** Health lags behind scheduling, so Healthy alone may describe an earlier, smaller share. */
function isFullyReady(binding: Binding, target: Target): boolean {
  const { health, ready } = healthIn(binding, target);
  return health === 'Healthy' && ready >= (target.replicas ?? 0);
}

export function unreadyClusters(binding: Binding): string[] {
  const targets = binding.spec.clusters ?? [];
  return targets.filter((target) => !isFullyReady(binding, target)).map(({ name }) => name);
}

export function isSettledAndHealthy(binding: Binding): boolean {
  return isObserved(binding) && unreadyClusters(binding).length === 0;
}
