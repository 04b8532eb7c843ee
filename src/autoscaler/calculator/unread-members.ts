// The members whose load may be missing from a decision.
import type { AutoscalerInput, MemberInput } from './autoscaler-input.ts';
import { oldPodsIn } from './overlap.ts';

// Karmada's default graceful-eviction-timeout.
const LONGEST_WAIT_FOR_OLD_COPY = 600_000;

/** An eviction from a dead member stays open until it returns, so its old pods count for a limited time. */
function mayHaveOldPods(member: MemberInput, now: number): boolean {
  const { oldCopy, readError, downSince = now } = member;
  if (!readError) return oldPodsIn(member) > 0;
  return oldCopy === 'kept' && now - downSince < LONGEST_WAIT_FOR_OLD_COPY;
}

/** The members that hold replicas, and cannot be read in full. */
export function unreadMembers(
  { members }: AutoscalerInput,
  now: number,
): { name: string; problem: string }[] {
  return members.flatMap((member) => {
    const { name, assigned, readError, metrics } = member;
    const problem = readError ?? metrics.find((each) => each.readError)?.readError;
    return problem && (assigned || mayHaveOldPods(member, now)) ? [{ name, problem }] : [];
  });
}
