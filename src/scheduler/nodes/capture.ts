// Saves members' Nodes and Pods, with only the fields that an estimator reads.
import { catchFailure, Failure, type Warn } from '../../base/errors.ts';
import { mapAt } from '../../base/json.ts';
import type { MemberReader } from '../../karmada/fleet/member.ts';
import { FROM_CLUSTER, writeFailure } from '../../karmada/fleet/snapshot/format.ts';
import { NODES, PODS } from '../../kube/core-resources.ts';
import { typeOf } from '../../kube/kinds.ts';
import { describeKey, type KubeObject, type Resource } from '../../kube/objects.ts';
import { listNodes, tallyPods, type NodeReadOptions } from './read-nodes.ts';
import type { Node, Pod } from './schemas.ts';

async function captureMember(
  member: MemberReader,
  options: NodeReadOptions,
): Promise<KubeObject[]> {
  const annotations = { [FROM_CLUSTER]: member.name };
  const saved = (resource: Resource, { metadata, spec, status }: Node | Pod) => {
    const { apiVersion, kind } = typeOf(resource);
    return { apiVersion, kind, metadata: { annotations, ...metadata }, spec, status };
  };
  const nodes = await listNodes(member, options);
  const add = (pods: KubeObject[], pod: Pod) => pods.push(saved(PODS, pod));
  const pods = await tallyPods(member, { start: () => [], add }, options);
  return [...nodes.map((node) => saved(NODES, node)), ...pods];
}

export async function captureNodes(members: MemberReader[], options: NodeReadOptions, warn: Warn) {
  const captures = members.map(async (member) => {
    const objects = await catchFailure(captureMember(member, options));
    if (!(objects instanceof Failure)) return objects;
    warn(`the nodes of ${member.name} are not saved, so its room is in doubt: ${objects.message}`);
    // Under Pods, it would hide those that an autoscaler could read.
    return [writeFailure(objects, NODES, { member: member.name })];
  });
  return (await Promise.all(captures)).flat();
}

/** A Pod that is saved for an autoscaler too becomes one object, with the fields of both. */
export function withNodes(objects: KubeObject[], nodesAndPods: KubeObject[]): KubeObject[] {
  const keyOf = ({ kind, metadata }: KubeObject) =>
    `${metadata.annotations?.[FROM_CLUSTER]} ${kind} ${describeKey(metadata)}`;
  const byKey = new Map(objects.map((object) => [keyOf(object), object]));
  const others = nodesAndPods.filter((object) => {
    const twin = byKey.get(keyOf(object));
    if (twin) Object.assign(twin, { spec: { ...mapAt(object, 'spec'), ...mapAt(twin, 'spec') } });
    return !twin;
  });
  return objects.concat(others);
}
