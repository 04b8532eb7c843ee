// What the controller has decided about one binding, and how a step or a refusal becomes that.
import type { Failure } from '../../base/errors.ts';
import { checkAlone } from '../../moves/check/check.ts';
import { clustersOf, NO_CONSENT, type Plan } from '../../moves/plan.ts';
import { Refusal } from '../../moves/refusals.ts';
import type { Step, Write } from '../../moves/step.ts';

export interface DecideOptions {
  /** When the rate limit next allows an eviction or a restore. */
  mayEvictAt: number;
  /** Milliseconds; quarantines last for ever without it. */
  releaseAfter?: number;
  /** Milliseconds; nothing is restored without it. */
  restore?: { after: number; timeout: number };
}

export interface FailoverDecision {
  write?: Write;
  /** Set if the write begins an eviction or a restore, and so counts against the rate limit. */
  startsEviction?: boolean;
  warning?: { reason: string; message: string };
  /** When to decide again, even if nothing has changed. */
  until?: number;
  /** Set if it rests on the workload's details in these clusters, and so counts only once they are read. */
  needsDetailsOn?: string[];
}

// What depends on the clusters is tried again this often.
export const RECHECK = 30_000;

export function decisionOf(step: Step, now: number): FailoverDecision {
  if (step.kind === 'write') return { write: step };
  if (step.kind === 'refuse') return refused(step.failure, 'Stuck', now);
  return step.kind === 'wait' ? { until: step.until } : {};
}

/** The check's refusal, as an Event. */
export function refused(failure: Failure, reason: string, now: number): FailoverDecision {
  const message =
    failure instanceof Refusal ? `${failure.reason}: ${failure.message}` : failure.message;
  return { warning: { reason, message }, until: now + RECHECK };
}

/** Goes ahead only with what the check allows, since nobody is there to consent to more. */
export function ifAllowed(
  plan: Plan,
  eventReason: string,
  goAhead: (checked: Plan) => FailoverDecision,
  consent = NO_CONSENT,
): FailoverDecision {
  const checked = checkAlone(plan, consent);
  const needsDetailsOn = clustersOf(plan);
  if (checked.skipped) return { needsDetailsOn };
  const { refusal, observation } = checked;
  return {
    ...(refusal ? refused(refusal, eventReason, observation.now) : goAhead(checked)),
    needsDetailsOn,
  };
}
