import { clusterShape } from '../karmada/cluster.ts';
import { CLUSTERS } from '../karmada/resources.ts';
import type { Client } from '../kube/api/client.ts';
import { retryOnConflict } from '../kube/api/errors.ts';
import { conformOrThrow } from '../kube/shape.ts';

const UNSCHEDULABLE = { key: 'cluster.karmada.io/unschedulable', effect: 'NoSchedule' };

/** Adds the taint that `karmadactl cordon` adds. */
export function cordon(client: Client, name: string): Promise<void> {
  return retryOnConflict(async () => {
    const cluster = conformOrThrow(clusterShape, (await client.read(CLUSTERS, { name })).value);
    const taints = cluster.spec?.taints ?? [];
    if (
      taints.some(({ key, effect }) => key === UNSCHEDULABLE.key && effect === UNSCHEDULABLE.effect)
    )
      return;
    await client.patch(CLUSTERS, cluster, { spec: { taints: [...taints, UNSCHEDULABLE] } });
  });
}
