// Reads members' Nodes and Pods, side by side. Of the Pods, only sums by node are kept.
import { catchFailure, Failure } from '../../base/errors.ts';
import type { Task } from '../../base/meter.ts';
import type { Cluster } from '../../karmada/api/cluster.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import type { MemberReader } from '../../karmada/fleet/member.ts';
import { FROM_CLUSTER } from '../../karmada/fleet/snapshot/format.ts';
import { SnapshotFleet } from '../../karmada/fleet/snapshot/snapshot-fleet.ts';
import { NODES, PODS } from '../../kube/core-resources.ts';
import type { RawObject } from '../../kube/objects.ts';
import { validateOrThrow } from '../../kube/schema.ts';
import type { ClusterState } from '../cluster-state.ts';
import { amountOf } from '../estimate/capacity.ts';
import type { SchedulerModel } from '../model.ts';
import {
  addUse,
  freeNodeOf,
  takesRoom,
  type FleetNodes,
  type MemberNodes,
  type UseByNode,
} from './member-nodes.ts';
import { nodeSchema, podSchema, type Node, type Pod } from './schemas.ts';

const TAKING_ROOM = 'spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed';

export const READING_NODES = "Reading the members' Nodes and Pods";

export interface NodeReadOptions {
  signal: AbortSignal;
  /** Counts the objects. */
  task: Task;
}

/** One malformed object spoils the count of its member, and so is thrown. */
export function listNodes(
  member: MemberReader,
  { signal, task }: NodeReadOptions,
): Promise<Node[]> {
  const add = (nodes: Node[], object: RawObject) => {
    task.count();
    nodes.push(validateOrThrow(nodeSchema, object));
  };
  return member.tally(NODES, { start: () => [], add }, signal);
}

/** Of those that take room. */
export function tallyPods<T>(
  member: MemberReader,
  { start, add }: { start: () => T; add: (total: T, pod: Pod) => void },
  { signal, task }: NodeReadOptions,
): Promise<T> {
  const addObject = (total: T, object: RawObject) => {
    task.count();
    const pod = validateOrThrow(podSchema, object);
    if (takesRoom(pod)) add(total, pod);
  };
  return member.tally(PODS, { fieldSelector: TAKING_ROOM, start, add: addObject }, signal);
}

async function readMember(fleet: Fleet, cluster: Cluster, options: NodeReadOptions) {
  const member = fleet.member(cluster.metadata.name);
  const nodes = await listNodes(member, options);
  const uses = await tallyPods<UseByNode>(member, { start: () => new Map(), add: addUse }, options);
  const known: MemberNodes = { nodes: nodes.map((node) => freeNodeOf(node, uses)) };
  if (!(fleet instanceof SnapshotFleet) || fleet.savesNodes) return known;

  // Any other file may simply have left them out.
  if (nodes.length === 0) {
    throw new Failure(
      `the snapshot has no Node with the annotation ${FROM_CLUSTER}: ${member.name}; \`snapshot --estimator\` saves them`,
    );
  }
  const hasPods = amountOf('pods', cluster.status?.resourceSummary?.allocated?.pods) > 0;
  const isPartial = hasPods && uses.size === 0;
  return isPartial ? { ...known, uncertainty: 'the snapshot has none of its Pods' } : known;
}

/** Undefined, with no request, unless the model needs them. */
export async function readNodes(
  fleet: Fleet,
  { hasEstimators, checksNodes }: SchedulerModel,
  clusters: readonly Cluster[],
  signal: AbortSignal,
): Promise<FleetNodes | undefined> {
  if (!hasEstimators && !checksNodes) return undefined;
  return fleet.meter.during(READING_NODES, undefined, async (task) => {
    const entries = clusters.map(async (cluster) => {
      const nodes = await catchFailure(readMember(fleet, cluster, { signal, task }));
      return [cluster.metadata.name, nodes] as const;
    });
    return new Map(await Promise.all(entries));
  });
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
