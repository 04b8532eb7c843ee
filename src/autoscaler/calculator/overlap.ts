// While a workload moves, old pods take part of the load, and will hand it to the pods that stay.
import type { MemberInput } from './autoscaler-input.ts';
import type { Pod } from '../schemas.ts';
import { isGone, isReady } from './pods.ts';

/** Of a copy that is no longer scheduled, only the pods that take load count. */
export function isCounted(pod: Pod, { assigned }: MemberInput): boolean {
  return !isGone(pod) && (assigned !== undefined || isReady(pod));
}

/** The pods that a move keeps running in the member, beyond its share. */
export function oldPodsIn(member: MemberInput): number {
  if (!member.oldCopy) return 0;
  const pods = member.pods.filter((pod) => isCounted(pod, member)).length;
  return Math.max(pods - (member.assigned ?? 0), 0);
}
