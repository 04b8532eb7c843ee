// Puts every Pod on the member's Node, and gives it the status that the switches call for.
import { hasCondition } from '../api.ts';
import { nodeOf } from '../manifests.ts';
import type { Member, Part, Pod, Write } from './member.ts';

/** NAMESPACE/NAME of the Deployment, StatefulSet or Job that made the pod, or else of the pod. */
export function workloadOf({ metadata }: Pod): string {
  const owner = metadata.ownerReferences?.find(({ controller }) => controller);
  const name = owner?.name ?? metadata.name;
  // A Deployment names its ReplicaSets by adding this hash to its own name.
  const suffix = `-${metadata.labels?.['pod-template-hash']}`;
  return `${metadata.namespace}/${name.endsWith(suffix) ? name.slice(0, -suffix.length) : name}`;
}

export const isReady = (pod: Pod) => hasCondition(pod, 'Ready');

function pathOf({ metadata }: Pod): string {
  return `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;
}

function hasVolumes({ metadata, spec }: Pod, member: Member): boolean {
  const isBound = (name: string) =>
    member.claims
      .all()
      .filter((claim) => claim.metadata.namespace === metadata.namespace)
      .some((claim) => claim.metadata.name === name && claim.status.phase === 'Bound');
  const names = spec.volumes?.flatMap((volume) => volume.persistentVolumeClaim?.claimName ?? []);
  return (names ?? []).every(isBound);
}

function canStart(pod: Pod, member: Member): boolean {
  const age = Date.now() - Date.parse(pod.metadata.creationTimestamp);
  return age >= member.lab.settings.podStartMs && hasVolumes(pod, member);
}

function setStatus(pod: Pod, phase: 'Running' | 'Succeeded', ready: boolean): Write {
  const { creationTimestamp: startedAt, resourceVersion } = pod.metadata;
  const now = new Date().toISOString();
  const state =
    phase === 'Running'
      ? { running: { startedAt } }
      : { terminated: { exitCode: 0, reason: 'Completed', finishedAt: now } };
  const status = {
    phase,
    startTime: startedAt,
    conditions: [{ type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: now }],
    containerStatuses: pod.spec.containers.map(({ name, image }) => ({
      name,
      image,
      ready,
      state,
    })),
  };
  const body = { metadata: { resourceVersion }, status };
  return { cause: pod, method: 'PATCH', path: `${pathOf(pod)}/status`, body };
}

function nextWrite(pod: Pod, member: Member): Write | undefined {
  const { name, uid, deletionTimestamp, deletionGracePeriodSeconds } = pod.metadata;
  if (deletionTimestamp) {
    // With no grace period left, only a finalizer keeps it.
    if (deletionGracePeriodSeconds === 0) return undefined;
    const body = { gracePeriodSeconds: 0, preconditions: { uid } };
    return { cause: pod, method: 'DELETE', path: pathOf(pod), body };
  }
  if (!pod.spec.nodeName) {
    const body = { metadata: { name, uid }, target: { kind: 'Node', name: nodeOf(member.name) } };
    return { cause: pod, method: 'POST', path: `${pathOf(pod)}/binding`, body };
  }

  const { switches } = member.lab;
  const workload = workloadOf(pod);
  const ready = !switches.isSet(`broken-${member.name}`, workload);
  if (pod.status.phase === 'Pending') {
    return canStart(pod, member) ? setStatus(pod, 'Running', ready) : undefined;
  }
  if (pod.status.phase !== 'Running') return undefined;
  const canEnd = pod.spec.restartPolicy !== 'Always';
  if (canEnd && switches.isSet(`complete-${member.name}`, workload)) {
    return setStatus(pod, 'Succeeded', false);
  }
  return ready === isReady(pod) ? undefined : setStatus(pod, 'Running', ready);
}

export const runPods: Part = (member) =>
  member.pods.all().flatMap((pod) => nextWrite(pod, member) ?? []);
