// Shows what a command would move, and asks before it does.
import { mapLazily } from '../../base/collections.ts';
import { Failure } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import { canAsk, requireChoice } from '../../cli/interaction.ts';
import type { Session } from '../../cli/session.ts';
import { describeWorkloadOf } from '../../karmada/api/binding.ts';
import { isRunnable } from '../../moves/move.ts';
import type { Plan } from '../../moves/plan.ts';
import { roomForSurge } from '../../moves/surge/room.ts';
import type { ChecklistEntry } from '../../terminal/ink/checklist.tsx';
import {
  describeSurge,
  moveDetails,
  moveTitle,
  planItem,
  planView,
  warningLines,
} from '../../views/move.ts';
import { previewLines } from '../../views/preview.ts';
import { waveLimits, type WaveFlags } from './move-flags.ts';

export async function printPlan(
  plans: Plan[],
  flags: WaveFlags,
  { printer }: Session,
  notes: string[] = [],
): Promise<void> {
  if (flags.output) return printer.items(flags.output, mapLazily(plans, planItem));
  await printer.lines('stdout', previewLines(plans, waveLimits(flags), { showsRefusals: true }));
  await printer.lines('stdout', warningLines(notes));
}

export interface Question {
  /** As in "Evict 3 workloads?". */
  verb: string;
  isBulk: boolean;
  /** About the run as a whole. */
  notes?: string[];
  /** The same move without its dip, if there is such a thing. */
  asSurge?: (plan: Plan) => Plan | undefined;
}

/** Shows the preview and the refusals, and gives the moves that the user agrees to. */
export async function confirmMoves(
  question: Question,
  plans: Plan[],
  flags: WaveFlags,
  session: Session,
): Promise<Plan[]> {
  const { printer } = session;
  await printer.lines('stderr', [
    ...previewLines(plans, waveLimits(flags)),
    ...warningLines(question.notes ?? []),
  ]);
  for (const { refusal } of plans) if (refusal) printer.failure(refusal);
  const runnable = plans.filter(isRunnable);
  if (flags.yes || runnable.length === 0) return runnable;
  if (canAsk(session)) return choose(question, runnable, session);
  if (question.isBulk) {
    throw new Failure('off a terminal, -l and --all need --yes; nothing was changed');
  }
  return runnable;
}

async function choose(
  { verb, asSurge }: Question,
  plans: Plan[],
  session: Session,
): Promise<Plan[]> {
  const surges = plans.map((plan) => asSurge?.(plan));
  const peaks = surges.flatMap((surge) => (surge ? describeSurge(roomForSurge(surge)) : []));
  const detail =
    peaks.length === 1
      ? peaks[0]
      : `for ${count(peaks.length, 'workload')} that would dip and can be surged`;
  const option =
    peaks.length > 0 ? { key: 's', label: `surge, to avoid the dip: ${detail}` } : undefined;
  const { ticked, isOptionOn } = await requireChoice(
    session,
    verb,
    plans.map(checklistEntry),
    option,
  );
  for (const { binding } of plans.filter((_, position) => !ticked.has(position))) {
    session.printer.note(`${describeWorkloadOf(binding)} is left out, since it was not ticked.`);
  }
  return plans
    .map((plan, position) => (isOptionOn ? (surges[position] ?? plan) : plan))
    .filter((_, position) => ticked.has(position));
}

function checklistEntry(plan: Plan): ChecklistEntry {
  const view = planView(plan);
  return {
    title: moveTitle(view),
    details: moveDetails(view),
    hasWarning: view.warnings.length > 0,
    startsUnticked: plan.isStateful,
  };
}
