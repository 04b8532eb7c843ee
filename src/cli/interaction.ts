// Questions and progress, drawn where there is a terminal.
import { Failure, Interrupted } from '../base/errors.ts';
import { count } from '../base/text.ts';
import type { ChecklistEntry } from '../terminal/ink/checklist.tsx';
import type { Answer } from '../terminal/ink/confirm.tsx';
import type { Progress } from '../terminal/ink/progress.tsx';
import { toPlainText } from '../terminal/lines.ts';
import type { Session } from './session.ts';

/** Whether someone is there to answer. Off a terminal, nothing ever waits for input. */
export function canAsk({ context }: Session): boolean {
  return context.stdin.isTTY === true && context.stderr.isTTY === true;
}

function requireYes(answer: Answer): void {
  if (answer === 'interrupted') throw new Interrupted('nothing was changed');
  if (answer === 'no') throw new Failure('cancelled; nothing was changed');
}

/** Returns only if the user agrees. */
async function requireConsent(session: Session, question: string): Promise<void> {
  const terminal = session.printer.terminal('stderr');
  if (!terminal) return requireYes(await askWithoutDrawing(session, question));
  const { confirm } = await import('../terminal/ink/confirm.tsx');
  return requireYes(await confirm(question, terminal));
}

/** The positions of the entries that the user agrees to. */
export async function requireChoice(
  session: Session,
  verb: string,
  entries: ChecklistEntry[],
): Promise<Set<number>> {
  const terminal = session.printer.terminal('stderr');
  if (!terminal || entries.length === 1) {
    await requireConsent(session, `${verb} ${count(entries.length, 'workload')}?`);
    return new Set(entries.keys());
  }
  const { choose } = await import('../terminal/ink/checklist.tsx');
  const { answer, ticked } = await choose(verb, entries, terminal);
  requireYes(answer);
  return ticked;
}

async function askWithoutDrawing({ context }: Session, question: string): Promise<'yes' | 'no'> {
  const { stdin: input, stderr: output, signal } = context;
  const { createInterface } = await import('node:readline');
  const reader = createInterface({ input, terminal: false, signal });
  output.write(`${question} [y/N] `);
  const { value } = (await reader[Symbol.asyncIterator]().next()) as { value?: string };
  reader.close();
  signal.throwIfAborted();
  return /^y(es)?$/i.test(value?.trim() ?? '') ? 'yes' : 'no';
}

/** On a terminal, waits are shown with a spinner. A pipe gets only what stays. */
export async function openProgress({ printer }: Session): Promise<Progress> {
  const terminal = printer.terminal('stderr');
  if (terminal) return (await import('../terminal/ink/progress.tsx')).showProgress(terminal);
  return {
    log: (lines) => printer.text('stderr', toPlainText(lines)),
    waiting() {},
    async close() {},
  };
}
