import type { Failure } from '../base/errors.ts';
import type { Watcher } from '../karmada/fleet/binding-cache.ts';
import { clusterShape } from '../karmada/api/cluster.ts';
import { listAs, type Fleet } from '../karmada/fleet/fleet.ts';
import type { Release } from '../karmada/api/version.ts';
import { CLUSTERS } from '../karmada/api/resources.ts';
import { isRefusal } from '../kube/api/errors.ts';
import { prepareMembers } from './members.ts';
import type { World } from './predict.ts';

/** A malformed cluster is left out, and puts every prediction in doubt. */
export async function readWorld(
  fleet: Fleet,
  release: Release,
): Promise<World & { failures: Failure[] }> {
  const { objects, failures } = await listAs(clusterShape, fleet, CLUSTERS);
  const doubts = failures.map(({ message }) => `a cluster is left out, because ${message}`);
  return { members: prepareMembers(objects), release, doubts, failures };
}

/** Undefined for a user who may not list clusters, or a server that does not serve them. */
export async function readWorldIfAllowed(fleet: Fleet, release: Release) {
  try {
    return await readWorld(fleet, release);
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** A world that follows the clusters. It is prepared again only when asked for after a change. */
export function watchWorld(watch: Watcher, release: Release): () => World {
  let world: World | undefined;
  const forget = () => (world = undefined);
  const { objects } = watch({ resource: CLUSTERS, shape: clusterShape, onChange: forget });
  return () => (world ??= { members: prepareMembers([...objects.values()]), release, doubts: [] });
}
