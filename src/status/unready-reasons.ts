// Asks a member why a workload's copy is not ready there.
import { catchFailure, Failure } from '../base/errors.ts';
import { fieldAt, listAt, textAt, type Json } from '../base/json.ts';
import { workloadOf, type Binding } from '../karmada/api/binding.ts';
import type { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import type { MemberReader } from '../karmada/fleet/member.ts';
import { PODS } from '../kube/core-resources.ts';
import { isOfKind } from '../kube/kinds.ts';
import { requirementsOf } from '../kube/labels.ts';
import type { KubeObject, RawObject } from '../kube/objects.ts';
import { labelSelector, validate } from '../kube/schema.ts';

const MAX_COMPLAINTS = 2;

function sentenceOf(source: Json | undefined): string[] {
  const parts = [textAt(source, 'reason'), textAt(source, 'message')].filter(Boolean);
  return parts.length > 0 ? [parts.join(': ')] : [];
}

function badConditions(object: KubeObject): string[] {
  const isBad = (condition: Json) => {
    const isTrue = textAt(condition, 'status') === 'True';
    return /Fail/.test(textAt(condition, 'type') ?? '') ? isTrue : !isTrue;
  };
  return listAt(object, 'status', 'conditions').filter(isBad).flatMap(sentenceOf);
}

export function podUnreadyReasons(pod: KubeObject): string[] {
  const containers = ['initContainerStatuses', 'containerStatuses'].flatMap((field) =>
    listAt(pod, 'status', field),
  );
  const waiting = containers.flatMap((each) => sentenceOf(fieldAt(each, 'state', 'waiting')));
  return waiting.length > 0 ? waiting : badConditions(pod);
}

/** The pods that a member's object selects. A Pod is its own. */
export async function podsOf(
  object: RawObject,
  member: MemberReader,
  signal: AbortSignal,
): Promise<RawObject[]> {
  if (isOfKind(object, PODS)) return [object];
  const selector = validate(labelSelector, fieldAt(object, 'spec', 'selector'));
  const labels = selector instanceof Failure ? [] : requirementsOf(selector);
  return labels.length > 0
    ? member.list(PODS, { namespace: object.metadata.namespace, labels, signal })
    : [];
}

async function complaintsIn(
  fleet: LiveFleet,
  binding: Binding,
  cluster: string,
  signal: AbortSignal,
) {
  const workload = workloadOf(binding);
  const member = fleet.member(cluster);
  const resource = await fleet.resourceFor(workload);
  const object = resource && (await member.find(resource, workload, { signal }));
  if (!object) return [];
  const pods = await podsOf(object, member, signal);
  return [...new Set([...pods.flatMap(podUnreadyReasons), ...badConditions(object)])];
}

/** A sentence for each cluster that has something to say, or that cannot be asked. */
export async function askMembers(
  fleet: LiveFleet,
  binding: Binding,
  clusters: readonly string[],
  signal: AbortSignal,
): Promise<string[]> {
  const answers = clusters.map(async (cluster) => {
    const complaints = await catchFailure(complaintsIn(fleet, binding, cluster, signal));
    if (complaints instanceof Failure) {
      return `${cluster} cannot be asked why: ${complaints.message}`;
    }
    const shown = complaints.slice(0, MAX_COMPLAINTS).join('; ');
    return shown ? `${cluster} says: ${shown}` : [];
  });
  return (await Promise.all(answers)).flat();
}
