// What a safety rule is given, and what it says of a plan.
import type { Consent, Plan } from '../plan.ts';
import type { RefusalReason } from '../refusals.ts';
import type { Risk } from '../risks.ts';

/** What one rule has against a plan. */
export interface SafetyFinding {
  reason: RefusalReason;
  /** Follows "… is not evicted: ". */
  problem: string;
  /** The flag that overrules it. Absent if none does. */
  overruledBy?: 'force' | 'deleteData';
  hint?: string;
}

/** What a rule says of a plan. Each risk is shown whether or not the plan is refused. */
export interface RuleResult {
  findings: SafetyFinding[];
  risks: Risk[];
}

/** The other moves of the same run. */
export interface CheckedRun {
  consent: Consent;
  isLeaving: (bindingKey: string, cluster: string) => boolean;
}

export type SafetyRule = (plan: Plan, run: CheckedRun) => RuleResult;
