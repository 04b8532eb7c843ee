// The scheduler's view of the clusters, built in one place whether they are listed or watched.
import type { Failure, Warn } from '../base/errors.ts';
import { clusterSchema, type Cluster } from '../karmada/api/cluster.ts';
import { CLUSTERS } from '../karmada/api/resources.ts';
import { listAs, noClustersInFile, type Fleet } from '../karmada/fleet/fleet.ts';
import { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import type { Watcher } from '../karmada/fleet/watches.ts';
import { isForbiddenOrNotFound } from '../kube/api/errors.ts';
import type { Partitioned } from '../kube/schema.ts';
import { prepareMembers, type Members } from './members.ts';
import type { SchedulerModel } from './model.ts';

/** All that a prediction depends on, besides the binding. */
export interface ClusterState extends SchedulerModel {
  members: Members;
  /** The clusters that are left out as malformed. Each makes every prediction uncertain. */
  failures: Failure[];
}

export function buildClusterState(
  { objects, failures }: Partitioned<Cluster>,
  model: SchedulerModel,
): ClusterState {
  return { ...model, members: prepareMembers(objects), failures };
}

export function leftOutClusters({ failures }: ClusterState): string[] {
  return failures.map(({ message }) => `a cluster is left out, because ${message}`);
}

/** A file without Clusters is not a fleet whose clusters have all gone. */
export function isLeftOutOf(fleet: Fleet, { members, failures }: ClusterState): boolean {
  return !(fleet instanceof LiveFleet) && members.size + failures.length === 0;
}

async function listClusters(fleet: Fleet, model: SchedulerModel) {
  const state = buildClusterState(await listAs(clusterSchema, fleet, CLUSTERS), model);
  return isLeftOutOf(fleet, state) ? undefined : state;
}

export async function readClusterState(fleet: Fleet, model: SchedulerModel): Promise<ClusterState> {
  const clusterState = await listClusters(fleet, model);
  if (!clusterState) throw noClustersInFile();
  return clusterState;
}

/** What a command says when it goes on without the clusters. */
export function withoutClusters(fleet: Fleet): string {
  const [cause, fix] =
    fleet instanceof LiveFleet
      ? ['you may not list clusters', 'that needs `list` on clusters.cluster.karmada.io']
      : ['the snapshot has no Clusters', 'add those of `kubectl get clusters -o yaml`'];
  return `${cause}, so placement is not predicted, and a member that is down goes unnoticed; ${fix}`;
}

/** Undefined, with a warning, for a user who may not list clusters, or a file that has none. */
export async function readClusterStateIfAllowed(fleet: Fleet, model: SchedulerModel, warn: Warn) {
  const clusterState = await listClusters(fleet, model).catch((error: unknown) => {
    if (isForbiddenOrNotFound(error)) return undefined;
    throw error;
  });
  if (!clusterState) warn(withoutClusters(fleet));
  return clusterState;
}

/** Follows the clusters. The state is built again only when it is asked for after a change. */
export function watchClusterState(
  watch: Watcher,
  model: SchedulerModel,
  onChange?: (now: Cluster | undefined, before: Cluster | undefined) => void,
): () => ClusterState {
  let state: ClusterState | undefined;
  const { objects, malformed } = watch({
    resource: CLUSTERS,
    schema: clusterSchema,
    onChange(_name, now, before) {
      state = undefined;
      onChange?.(now, before);
    },
  });
  const clusters = () => ({ objects: [...objects.values()], failures: [...malformed.values()] });
  return () => {
    if (state?.karmadaVersion !== model.karmadaVersion) state = undefined;
    return (state ??= buildClusterState(clusters(), model));
  };
}

/** Whether a cluster has certainly been unjoined. A malformed one is left out, and is still there. */
export function isUnjoined(clusterState: ClusterState | undefined, cluster: string): boolean {
  return clusterState?.failures.length === 0 && !clusterState.members.has(cluster);
}
