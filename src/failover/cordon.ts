// Cordons a member, so that nothing new is scheduled to it.
import { clusterSchema, type Taint } from '../karmada/api/cluster.ts';
import { CLUSTERS } from '../karmada/api/resources.ts';
import type { Client } from '../kube/api/client.ts';
import { retryOnConflict } from '../kube/api/retry.ts';
import { validateOrThrow } from '../kube/schema.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';

const UNSCHEDULABLE = { key: 'cluster.karmada.io/unschedulable', effect: 'NoSchedule' };

export const isCordon = ({ key, effect }: Taint) =>
  key === UNSCHEDULABLE.key && effect === UNSCHEDULABLE.effect;

/** Adds or removes the taint of `karmadactl cordon`. Says whether that changed anything. */
export function setCordon(
  client: Client,
  name: string,
  isWanted: boolean,
  signal: AbortSignal,
): Promise<boolean> {
  return retryOnConflict(
    async () => {
      const cluster = validateOrThrow(clusterSchema, await client.read(CLUSTERS, { name }));
      const present = cluster.spec?.taints ?? [];
      if (present.some(isCordon) === isWanted) return false;
      const taints = isWanted
        ? [...present, UNSCHEDULABLE]
        : present.filter((each) => !isCordon(each));
      await client.patch(CLUSTERS, cluster, { spec: { taints } });
      return true;
    },
    client.clock,
    signal,
  );
}

export function isCordoned(clusterState: ClusterState | undefined, name: string): boolean {
  return clusterState?.members.get(name)?.taints.some(isCordon) ?? false;
}

/** For the preview of a run that lifts the cordon first. */
export function asIfUncordoned(
  clusterState: ClusterState | undefined,
  name: string,
): ClusterState | undefined {
  const member = clusterState?.members.get(name);
  if (!clusterState || !member?.taints.some(isCordon)) return clusterState;
  const taints = member.taints.filter((each) => !isCordon(each));
  return {
    ...clusterState,
    members: new Map(clusterState.members).set(name, { ...member, taints }),
  };
}
