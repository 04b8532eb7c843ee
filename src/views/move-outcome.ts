// What came of a move that was carried out.
import { describeWorkloadOf } from '../karmada/api/binding.ts';
import { describePlacement, isSamePlacement } from '../karmada/api/targets.ts';
import type { MoveOutcome } from '../moves/wave-run.ts';
import { failureLines } from '../terminal/failure.ts';
import { line, toned, type Line } from '../terminal/lines.ts';
import { planItem, type PlanItem, type TargetItem } from './move.ts';

export interface MoveOutcomeItem extends PlanItem {
  result: 'done' | 'failed' | 'left out' | 'skipped' | 'not started';
  /** Where Karmada put it; absent unless that was waited for. */
  actual?: TargetItem[];
  error?: string;
}

export function outcomeItem({ move, result, actual, failure }: MoveOutcome): MoveOutcomeItem {
  return { ...planItem(move), result, actual, error: failure?.message };
}

export function outcomeLines({ move, result, actual, failure }: MoveOutcome): Line[] {
  const workload = describeWorkloadOf(move.binding);
  if (failure) return failureLines(failure);
  if (result === 'skipped') {
    return [line(`${workload} is skipped after all: ${move.skipped?.message}`)];
  }
  if (result !== 'done') return [];
  const before = describePlacement(move.before);
  if (!actual) return [line(`${workload}: ${before} -> not waited for`)];
  const change = `${workload}: ${before} -> ${describePlacement(actual)}`;
  if (isSamePlacement(actual, move.after)) return [line(change, toned('good', ' (as predicted)'))];
  return [
    line(change, toned('warn', ` (differs from the prediction: ${describePlacement(move.after)})`)),
  ];
}
