// Saves members' Nodes and Pods, with only the fields that an estimator reads.
import { catchFailure, Failure, type Warn } from '../../base/errors.ts';
import { mapAt } from '../../base/json.ts';
import type { MemberReader } from '../../karmada/fleet/member.ts';
import { FROM_CLUSTER, writeFailure } from '../../karmada/fleet/snapshot/format.ts';
import { NODES, PODS } from '../../kube/core-resources.ts';
import { typeOf } from '../../kube/kinds.ts';
import { describeKey, type KubeObject, type Resource } from '../../kube/objects.ts';
import { listNodesAndPods } from './read-nodes.ts';

async function captureMember(member: MemberReader, signal: AbortSignal, warn: Warn) {
  const read = await catchFailure(listNodesAndPods(member, (pod) => pod, signal));
  if (read instanceof Failure) {
    warn(`the nodes of ${member.name} are not saved, so its room is in doubt: ${read.message}`);
    // Under Pods, it would hide those that an autoscaler could read.
    return [writeFailure(read, NODES, { member: member.name })];
  }
  const saved = (resource: Resource, object: Pick<KubeObject, 'metadata'>): KubeObject => ({
    ...typeOf(resource),
    ...object,
    metadata: { ...object.metadata, annotations: { [FROM_CLUSTER]: member.name } },
  });
  return [
    ...read.nodes.map((node) => saved(NODES, node)),
    ...read.pods.map((pod) => saved(PODS, pod)),
  ];
}

export async function captureNodes(members: MemberReader[], signal: AbortSignal, warn: Warn) {
  return (await Promise.all(members.map((member) => captureMember(member, signal, warn)))).flat();
}

/** A Pod that is saved for an autoscaler too becomes one object, with the fields of both. */
export function withNodes(objects: KubeObject[], nodesAndPods: KubeObject[]): KubeObject[] {
  const keyOf = ({ kind, metadata }: KubeObject) =>
    `${metadata.annotations?.[FROM_CLUSTER]} ${kind} ${describeKey(metadata)}`;
  const byKey = new Map(nodesAndPods.map((object) => [keyOf(object), object]));
  const merged = objects.map((object) => {
    const twin = byKey.get(keyOf(object));
    return twin
      ? { ...object, spec: { ...mapAt(twin, 'spec'), ...mapAt(object, 'spec') } }
      : object;
  });
  const taken = new Set(objects.map(keyOf));
  return merged.concat(nodesAndPods.filter((object) => !taken.has(keyOf(object))));
}
