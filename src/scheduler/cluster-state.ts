import type { Failure } from '../base/errors.ts';
import type { Watcher } from '../karmada/fleet/binding-cache.ts';
import { clusterSchema } from '../karmada/api/cluster.ts';
import { listAs, type Fleet } from '../karmada/fleet/fleet.ts';
import type { KarmadaVersion } from '../karmada/api/version.ts';
import { CLUSTERS } from '../karmada/api/resources.ts';
import { isRefusal } from '../kube/api/errors.ts';
import { prepareMembers } from './members.ts';
import type { ClusterState } from './predict.ts';

/** A malformed cluster is left out, and puts every prediction in doubt. */
export async function readClusterState(
  fleet: Fleet,
  karmadaVersion: KarmadaVersion,
): Promise<ClusterState & { failures: Failure[] }> {
  const { objects, failures } = await listAs(clusterSchema, fleet, CLUSTERS);
  const uncertainties = failures.map(({ message }) => `a cluster is left out, because ${message}`);
  return { members: prepareMembers(objects), karmadaVersion, uncertainties, failures };
}

/** Undefined for a user who may not list clusters, or a server that does not serve them. */
export async function readClusterStateIfAllowed(fleet: Fleet, karmadaVersion: KarmadaVersion) {
  try {
    return await readClusterState(fleet, karmadaVersion);
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** A world that follows the clusters. It is prepared again only when asked for after a change. */
export function watchClusterState(
  watch: Watcher,
  karmadaVersion: KarmadaVersion,
): () => ClusterState {
  let clusterState: ClusterState | undefined;
  const forget = () => (clusterState = undefined);
  const { objects } = watch({ resource: CLUSTERS, schema: clusterSchema, onChange: forget });
  return () =>
    (clusterState ??= {
      members: prepareMembers([...objects.values()]),
      karmadaVersion,
      uncertainties: [],
    });
}
