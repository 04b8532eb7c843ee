// Reads members' Nodes and Pods, side by side. Of each page of Pods, only their requests are kept.
import { catchFailure, Failure } from '../../base/errors.ts';
import type { Cluster } from '../../karmada/api/cluster.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import type { MemberReader } from '../../karmada/fleet/member.ts';
import { SnapshotFleet } from '../../karmada/fleet/snapshot/snapshot-fleet.ts';
import { NODES, PODS } from '../../kube/core-resources.ts';
import { partitionFailures, validate } from '../../kube/schema.ts';
import type { ClusterState } from '../cluster-state.ts';
import { amountOf } from '../estimate/capacity.ts';
import type { SchedulerModel } from '../model.ts';
import {
  freeNodesOf,
  takesRoom,
  useOf,
  type FleetNodes,
  type MemberNodes,
} from './member-nodes.ts';
import { nodeSchema, podSchema, type Node, type Pod } from './schemas.ts';

const TAKING_ROOM = 'spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed';

/** One malformed object spoils the count of its member. */
function whole<T>(results: (T | Failure)[]): T[] {
  const { objects, failures } = partitionFailures(results);
  if (failures[0]) throw failures[0];
  return objects;
}

/** `keep` reduces each Pod that takes room. */
export async function listNodesAndPods<T>(
  member: MemberReader,
  keep: (pod: Pod) => T,
  signal: AbortSignal,
) {
  const nodes = whole<Node>(
    await member.listAs(NODES, { signal }, (each) => validate(nodeSchema, each)),
  );
  const pods = await member.listAs(PODS, { fields: TAKING_ROOM, signal }, (object) => {
    const pod = validate(podSchema, object);
    if (pod instanceof Failure) return pod;
    return takesRoom(pod) ? keep(pod) : undefined;
  });
  return { nodes, pods: whole<T | undefined>(pods).filter((each) => each !== undefined) };
}

async function readMember(fleet: Fleet, cluster: Cluster, signal: AbortSignal) {
  const { nodes, pods } = await listNodesAndPods(
    fleet.member(cluster.metadata.name),
    useOf,
    signal,
  );
  const known: MemberNodes = { nodes: freeNodesOf(nodes, pods) };
  if (!(fleet instanceof SnapshotFleet) || fleet.savesNodes) return known;

  // Any other file may simply have left them out.
  if (nodes.length === 0) {
    throw new Failure('the snapshot has none of them; `snapshot --estimator` saves them');
  }
  const hasPods = amountOf('pods', cluster.status?.resourceSummary?.allocated?.pods) > 0;
  const isPartial = hasPods && pods.length === 0;
  return isPartial ? { ...known, doubt: 'the snapshot has none of its Pods' } : known;
}

/** Undefined, with no request, unless the model needs them. */
export async function readNodes(
  fleet: Fleet,
  { hasEstimators, checksNodes }: SchedulerModel,
  clusters: readonly Cluster[],
  signal: AbortSignal,
): Promise<FleetNodes | undefined> {
  if (!hasEstimators && !checksNodes) return undefined;
  const entries = clusters.map(
    async (cluster) =>
      [cluster.metadata.name, await catchFailure(readMember(fleet, cluster, signal))] as const,
  );
  return new Map(await Promise.all(entries));
}

/** What watches, and so asks again and again, makes do with nodes of this age. */
export const WATCHED_NODES_LIFETIME = 30_000;

/** Nodes cost far more to read than Clusters, so one reading serves several cluster states. */
export class NodeCache {
  private readonly fleet: Fleet;
  private readonly signal: AbortSignal;
  private nodes: FleetNodes | undefined;
  private readAt = -Infinity;
  private reading: Promise<void> | undefined;

  constructor(fleet: Fleet, signal: AbortSignal) {
    this.fleet = fleet;
    this.signal = signal;
  }

  /** With the nodes as they were last read. */
  addLatest(clusterState: ClusterState): ClusterState {
    return this.nodes ? { ...clusterState, nodes: this.nodes } : clusterState;
  }

  /** With nodes that were read at most `maxAge` milliseconds ago. */
  async addRecent(clusterState: ClusterState, maxAge = 0): Promise<ClusterState> {
    if (this.fleet.clock.monotonic() - this.readAt >= maxAge) {
      await (this.reading ??= this.read(clusterState).finally(() => (this.reading = undefined)));
    }
    return this.addLatest(clusterState);
  }

  private async read(clusterState: ClusterState): Promise<void> {
    const clusters = Array.from(clusterState.members.values(), ({ cluster }) => cluster);
    this.nodes = await readNodes(this.fleet, clusterState, clusters, this.signal);
    this.readAt = this.fleet.clock.monotonic();
  }
}
