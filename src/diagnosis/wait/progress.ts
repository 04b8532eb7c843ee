// How far a workload is from what `wait` waits for, and whether it can still get there.
import { contendersFor, outranks } from '../../propagation/policy-choice.ts';
import type { WorkloadStatus } from '../diagnose.ts';
import type { DiagnosisContext } from '../facts.ts';
import type { Problem, Reason } from '../problem.ts';

export type Goal = 'ready' | 'applied' | 'deleted';

const SHORT_CONFIRMATION = 2000;
/** These also appear for a moment on the way, or are left from the version before. */
export const LONG_CONFIRMATION = 10_000;

/** The problems that do not pass by themselves, and for how long each must last to be believed. */
const CONFIRMATION_TIME: Partial<Record<Reason, number>> = {
  OverrideFailed: SHORT_CONFIRMATION,
  RuleFailed: SHORT_CONFIRMATION,
  JobFailed: SHORT_CONFIRMATION,
  Suspended: LONG_CONFIRMATION,
  NoPolicy: LONG_CONFIRMATION,
  StaleClaim: LONG_CONFIRMATION,
  Lazy: LONG_CONFIRMATION,
  Unschedulable: LONG_CONFIRMATION,
  ApplyFailed: LONG_CONFIRMATION,
};

export function obstaclesTo(goal: Goal, { problems }: WorkloadStatus): Problem[] {
  return problems.filter(
    ({ state, link }) => state !== undefined && (goal === 'ready' || link !== 'health'),
  );
}

/** Infinite for what may yet pass. A failure says little while an earlier link is still behind. */
export function confirmationTimeOf(obstacle: Problem, all: readonly Problem[]): number {
  const isCatchingUp = all.some(
    ({ reason, link }) => reason === 'Behind' && link !== 'health' && link !== 'apply',
  );
  const isOfOldVersion =
    isCatchingUp &&
    (obstacle.link === 'health' || ['Unschedulable', 'ApplyFailed'].includes(obstacle.reason));
  return isOfOldVersion ? Infinity : (CONFIRMATION_TIME[obstacle.reason] ?? Infinity);
}

/** Whether another policy will take it, if Karmada's gate for preemption is on. */
export function mayBePreempted({ facts }: WorkloadStatus, { state }: DiagnosisContext): boolean {
  const holder = facts.decision?.policy;
  if (!holder) return false;
  return contendersFor(facts.template, state).some(
    ({ policy }) =>
      policy !== holder && policy.spec.preemption === 'Always' && outranks(policy, holder),
  );
}

/** For how long each of some conditions has held without a break. */
export class Durations {
  private since = new Map<string, number>();
  private seen = new Map<string, number>();

  /** Notes that it holds now. */
  of(key: string, now: number): number {
    const start = this.since.get(key) ?? now;
    this.seen.set(key, start);
    return now - start;
  }

  /** Forgets those that were not noted since the last call. */
  endRound(): void {
    this.since = this.seen;
    this.seen = new Map();
  }
}
