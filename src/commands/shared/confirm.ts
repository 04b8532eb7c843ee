// Shows what a command would move, and asks before it does.
import { Failure } from '../../base/errors.ts';
import { canAsk, requireChoice } from '../../cli/interaction.ts';
import type { Session } from '../../cli/session.ts';
import { isRunnable, type Move } from '../../moves/move.ts';
import type { ChecklistEntry } from '../../terminal/ink/checklist.tsx';
import { moveDetails, moveItem, moveTitle, moveView, type MoveView } from '../../views/move.ts';
import { previewLines } from '../../views/preview.ts';
import { waveLimits, type WaveFlags } from './move-flags.ts';

export async function printPlan(
  moves: Move[],
  flags: WaveFlags,
  { printer }: Session,
): Promise<void> {
  if (flags.output) printer.items(flags.output, moves.map(moveItem));
  else {
    await printer.lines('stdout', previewLines(moves, waveLimits(flags), { showsRefusals: true }));
  }
}

/** Shows the preview and the refusals, and gives the moves that the user agrees to. */
export async function confirmMoves(
  verb: string,
  moves: Move[],
  isBulk: boolean,
  flags: WaveFlags,
  session: Session,
) {
  const { printer } = session;
  await printer.lines('stderr', previewLines(moves, waveLimits(flags)));
  for (const { refusal } of moves) if (refusal) printer.failure(refusal);
  const runnable = moves.filter(isRunnable);
  if (flags.yes || runnable.length === 0) return runnable;
  if (canAsk(session)) {
    const ticked = await requireChoice(session, verb, runnable.map(moveView).map(checklistEntry));
    return runnable.filter((_, position) => ticked.has(position));
  }
  if (isBulk) throw new Failure('off a terminal, -l and --all need --yes; nothing was changed');
  return runnable;
}

function checklistEntry(view: MoveView): ChecklistEntry {
  return {
    title: moveTitle(view),
    details: moveDetails(view),
    hasWarning: view.warnings.length > 0,
  };
}
