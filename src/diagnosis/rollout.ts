// How far a member is in replacing its pods, and what keeps it from going on.
import { fieldAt, textAt, type JsonObject } from '../base/json.ts';
import { groupKindOf, type ObjectType } from '../kube/kinds.ts';
import type { Copy } from '../status/copy.ts';
import { countIn } from './freshness.ts';

/** These leave `updatedReplicas` out of their status when it is 0. */
const COUNT_UPDATED = ['Deployment.apps', 'StatefulSet.apps'];

/** Karmada calls a Deployment Healthy while its old pods make up the number. */
export function oldReplicasIn(
  type: ObjectType,
  { health, ready, replicas }: Copy,
  status: unknown,
  desired: number | undefined,
): number {
  const isCounted = ['updatedReplicas', 'unavailableReplicas'].some(
    (field) => countIn(status, field) !== undefined,
  );
  const isReadyButOld =
    COUNT_UPDATED.includes(groupKindOf(type)) && health === 'Unhealthy' && ready >= (replicas ?? 1);
  if (!isCounted && !isReadyButOld) return 0;
  const updated = countIn(status, 'updatedReplicas') ?? 0;
  return Math.max((countIn(status, 'replicas') ?? 0) - Math.min(updated, desired ?? Infinity), 0);
}

/** The setting by which some old replicas stay until a person acts, with its fix. */
export function rolloutStop(
  manifest: JsonObject,
  old: number,
): { cause: string; hint: string } | undefined {
  if (fieldAt(manifest, 'spec', 'paused') === true) {
    return { cause: 'its rollout is paused', hint: '`kubectl rollout resume` lets it go on' };
  }
  const strategy = fieldAt(manifest, 'spec', 'updateStrategy');
  if (textAt(strategy, 'type') === 'OnDelete') {
    return { cause: 'its updateStrategy is OnDelete', hint: 'delete the old pods in the member' };
  }
  const partition = countIn(strategy, 'rollingUpdate', 'partition') ?? 0;
  return old <= partition
    ? { cause: `its partition is ${partition}`, hint: 'lower that to update the rest' }
    : undefined;
}
