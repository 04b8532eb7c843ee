// Rule 4: finished work is not run again.
import { taskFor } from '../../karmada/api/binding.ts';
import type { Change } from '../../karmada/api/targets.ts';
import { hasEndedOn, runsToCompletion } from '../../status/completion.ts';
import { changesPlacement } from '../move.ts';
import { changesOf, type Plan } from '../plan.ts';
import { gains } from '../replacement.ts';
import { riskIf } from '../risks.ts';
import type { Finding, SafetyRule } from './finding.ts';

/** Whether a share that has ended would be started elsewhere, or all of it has ended and more would start. */
export function repeatsFinishedWork(plan: Plan): boolean {
  const { binding, before } = plan;
  const changes = changesOf(plan);
  const ended = before.map(({ name }) => name).filter((name) => hasEndedOn(binding, name));
  const isStarted = (change: Change) =>
    change.after !== undefined &&
    gains(change) &&
    !(plan.kind === 'undo' && taskFor(binding, change.name));
  const isChanged = (name: string) =>
    changes.some((change) => change.name === name && change.before !== change.after);
  if (ended.length === 0) return false;
  if (ended.length === before.length) return changes.some(isStarted) || ended.some(isChanged);
  return changes.some(isStarted) && ended.some(isChanged);
}

export const ENDED = 'it has run to its end, and moving it would run it again';

export const finishedWorkRule: SafetyRule = (plan) => {
  if (repeatsFinishedWork(plan)) {
    const hint = '--force runs it again';
    const finding: Finding = { reason: 'Finished', problem: ENDED, overruledBy: 'force', hint };
    return { findings: [finding], risks: [{ key: 'runs again', message: ENDED }] };
  }
  const startsAgain =
    runsToCompletion(plan.binding) && changesPlacement(plan) && plan.kind !== 'undo';
  const message = 'it is still running, and what moves starts again from the beginning';
  return { findings: [], risks: riskIf('starts again', startsAgain && message) };
};
