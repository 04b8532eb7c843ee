// The one safety check. Every command that moves a workload, `ui` and the controller ask it.
// A new reason to refuse a move is a RefusalReason, and a finding of one of these rules.
import { describeWorkloadOf, keyOf } from '../../karmada/api/binding.ts';
import { runsToCompletion } from '../../status/completion.ts';
import { changesPlacement, isRunnable, type Skip } from '../move.ts';
import { NO_CONSENT, type Consent, type Plan } from '../plan.ts';
import { Refusal } from '../refusals.ts';
import { distinctRisks, type Risk } from '../risks.ts';
import { volumesOf } from '../volumes.ts';
import { canServeRule } from './can-serve.ts';
import type { CheckedRun, SafetyFinding, SafetyRule } from './finding.ts';
import { finishedWorkRule } from './finished-work.ts';
import { keepsDataRule, clustersItMayLeave, unknownClaimRisks } from './keeps-data.ts';
import { noDipRule } from './no-dip.ts';
import { preconditions } from './preconditions.ts';

export const SAFETY_RULES: SafetyRule[] = [
  preconditions,
  finishedWorkRule,
  canServeRule,
  noDipRule,
  keepsDataRule,
];

const NOT_DONE: Record<Plan['kind'], string> = {
  rebalance: 'is not rebalanced',
  evict: 'is not evicted',
  undo: 'is not put back',
  release: 'is not released',
  restore: 'is not restored',
  apply: 'is not changed',
};

/** Whether the check has anything to say, and so needs the workload's details. */
export function needsCheck(plan: Plan): boolean {
  if (!isRunnable(plan)) return false;
  if (plan.unheld?.length) return true;
  if (plan.isResumed) return false;
  const mayChange = changesPlacement(plan) || plan.uncertainties.length > 0;
  return (
    mayChange ||
    plan.kind === 'evict' ||
    plan.kind === 'restore' ||
    Boolean(plan.dropsCopiesOn?.length)
  );
}

function skipOf(
  plan: Plan,
  findings: SafetyFinding[],
  hasData: boolean,
  consent: Consent,
): Skip | undefined {
  const finished = findings.find(({ reason }) => reason === 'Finished');
  if (consent.isBulk && finished) return { kind: 'Finished', message: finished.problem };
  if (!consent.statelessOnly) return undefined;
  if (hasData) {
    return {
      kind: 'Stateful',
      message: 'it has, or may have, data, and --stateless-only is given',
    };
  }
  if (!runsToCompletion(plan.binding)) return undefined;
  return { kind: 'Stateful', message: 'it would start again, and --stateless-only is given' };
}

export function checkPlan(plan: Plan, run: CheckedRun, rules = SAFETY_RULES): Plan {
  if (!needsCheck(plan)) return plan;
  const findings: SafetyFinding[] = [];
  const found: Risk[] = [];
  for (const result of rules.map((rule) => rule(plan, run))) {
    findings.push(...result.findings);
    found.push(...result.risks);
  }
  const risks = distinctRisks([...found, ...plan.risks]);
  const hasData = volumesOf(plan.observation).length + unknownClaimRisks(plan).length > 0;
  const checked = { ...plan, risks, isStateful: hasData || runsToCompletion(plan.binding) };

  const skipped = skipOf(plan, findings, hasData, run.consent);
  if (skipped) return { ...checked, skipped };
  const finding = findings.find(({ overruledBy }) => !overruledBy || !run.consent[overruledBy]);
  if (!finding) return checked;
  const message = `${describeWorkloadOf(plan.binding)} ${NOT_DONE[plan.kind]}: ${finding.problem}`;
  return { ...checked, refusal: new Refusal(finding.reason, message, finding.hint) };
}

/** What each plan of a run must be checked against: the others may take a shared claim away with them. */
export function runOf(plans: readonly Plan[], consent: Consent): CheckedRun {
  // Only a workload with a claim asks.
  let moving: Map<string, Plan> | undefined;
  const isLeaving = (key: string, cluster: string) => {
    moving ??= new Map(plans.filter(needsCheck).map((plan) => [keyOf(plan.binding), plan]));
    const plan = moving.get(key);
    return plan !== undefined && clustersItMayLeave(plan).includes(cluster);
  };
  return { consent, isLeaving };
}

/** For a plan that is alone in its run. */
export function checkAlone(plan: Plan, consent = NO_CONSENT): Plan {
  return checkPlan(plan, runOf([], consent));
}
