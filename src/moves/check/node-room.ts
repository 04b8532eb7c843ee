// Whether a cluster's nodes can take what a plan sends it. The scheduler may well not have asked.
import { Failure } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import { growthOf, type ShareChange } from '../../karmada/api/targets.ts';
import { roomOnNodes } from '../../scheduler/nodes/node-room.ts';
import type { Plan } from '../plan.ts';

export interface NodeShortage {
  problem: string;
  /** How many would start all the same. Absent if it is not known that any would not. */
  fits?: number;
}

function shortageFor(
  { binding, observation }: Plan,
  cluster: string,
  needed: number,
  options?: { asIfEmpty: boolean },
): NodeShortage | undefined {
  const { nodes } = observation.clusterState ?? {};
  const needs = observation.details?.requirements?.get(cluster) ?? binding.spec.replicaRequirements;
  const room = roomOnNodes(nodes, cluster, needs, options);
  if (room instanceof Failure) return { problem: room.message };
  const { replicas: fits, explanation, limit, uncertainty } = room;
  if (fits >= needed) return uncertainty === undefined ? undefined : { problem: uncertainty };
  const pending = `${count(needed - fits, 'replica')} would stay Pending on ${cluster}`;
  const tooFew = `its nodes have room for ${fits} of ${needed} (limit: ${limit})`;
  const cause = fits > 0 ? [tooFew, explanation].filter(Boolean).join(', and ') : explanation;
  const premise = options?.asIfEmpty && limit !== 'nodes' ? 'even with no other pods, ' : '';
  return { problem: `${pending}: ${premise}${cause}`, fits };
}

/** Undefined if they can, or if the nodes have not been read. */
export function nodeShortageOf(plan: Plan, change: ShareChange): NodeShortage | undefined {
  const { name, after } = change;
  if (!plan.observation.clusterState?.nodes || !after) return undefined;
  // Which nodes the old pods would free is not known, so replaced ones may count on all of them.
  const ofReplaced =
    plan.replacesPodsOn?.includes(name) && shortageFor(plan, name, after, { asIfEmpty: true });
  if (ofReplaced) return ofReplaced;
  return growthOf(change) > 0 ? shortageFor(plan, name, growthOf(change)) : undefined;
}
