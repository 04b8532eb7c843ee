// Cordons a member, so that nothing new is scheduled to it.
import { clusterSchema, type Taint } from '../karmada/api/cluster.ts';
import { CLUSTERS } from '../karmada/api/resources.ts';
import type { Client } from '../kube/api/client.ts';
import { retryOnConflict } from '../kube/api/retry.ts';
import { validateOrThrow } from '../kube/schema.ts';

const UNSCHEDULABLE = { key: 'cluster.karmada.io/unschedulable', effect: 'NoSchedule' };

const isCordon = ({ key, effect }: Taint) =>
  key === UNSCHEDULABLE.key && effect === UNSCHEDULABLE.effect;

/** Adds the taint that `karmadactl cordon` adds. */
export function cordon(client: Client, name: string, signal: AbortSignal): Promise<void> {
  return retryOnConflict(
    async () => {
      const cluster = validateOrThrow(clusterSchema, await client.read(CLUSTERS, { name }));
      const taints = cluster.spec?.taints ?? [];
      if (taints.some(isCordon)) return;
      await client.patch(CLUSTERS, cluster, { spec: { taints: [...taints, UNSCHEDULABLE] } });
    },
    client.clock,
    signal,
  );
}
