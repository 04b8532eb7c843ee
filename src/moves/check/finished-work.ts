// Rule 4: finished work is not run again.
import { taskFor } from '../../karmada/api/binding.ts';
import type { ShareChange } from '../../karmada/api/targets.ts';
import { endedOn, runsToCompletion } from '../../status/completion.ts';
import { changesPlacement } from '../move.ts';
import { changesOf, type Plan } from '../plan.ts';
import { gains } from '../replacement.ts';
import { riskIf } from '../risks.ts';
import type { SafetyFinding, SafetyRule } from './finding.ts';

/** What it would do to work that has ended, if anything. */
function problemWithEndedWork(plan: Plan): string | undefined {
  const { binding, before } = plan;
  const ended = endedOn(binding, plan.observation.works);
  if (ended.length === 0) return undefined;
  const changes = changesOf(plan);
  const isOldCopy = ({ name }: ShareChange) => plan.kind === 'undo' && taskFor(binding, name);
  const startsAny = changes.some(
    (change) => change.after !== undefined && gains(change) && !isOldCopy(change),
  );
  const changesEnded = changes.some(
    (change) => ended.includes(change.name) && change.before !== change.after,
  );
  const hasAllEnded = ended.length === before.length;
  if (startsAny && (hasAllEnded || changesEnded)) {
    return 'it has run to its end, and moving it would run it again';
  }
  return hasAllEnded && changesEnded
    ? 'it has run to its end, and its result would go with its copy'
    : undefined;
}

export const finishedWorkRule: SafetyRule = (plan) => {
  const problem = problemWithEndedWork(plan);
  if (problem) {
    const finding: SafetyFinding = {
      reason: 'Finished',
      problem,
      overruledBy: 'force',
      hint: '--force moves it all the same',
    };
    return { findings: [finding], risks: [{ key: 'runs again', message: problem }] };
  }
  const startsAgain =
    runsToCompletion(plan.binding) && changesPlacement(plan) && plan.kind !== 'undo';
  const message = 'it is still running, and what moves starts again from the beginning';
  return { findings: [], risks: riskIf('starts again', startsAgain && message) };
};
