// Questions and progress, drawn where there is a terminal.
import { Failure, Interrupted } from '../base/errors.ts';
import { count } from '../base/text.ts';
import type { ChecklistEntry, Choice } from '../terminal/ink/checklist.tsx';
import type { Answer, PromptToggle } from '../terminal/ink/confirm.tsx';
import type { ProgressView } from '../terminal/ink/progress.tsx';
import { toPlainText } from '../terminal/lines.ts';
import { discardTypedAhead } from '../terminal/typed-ahead.ts';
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
export async function requireAgreement(session: Session, question: string): Promise<void> {
  const terminal = session.printer.terminal('stderr');
  if (!terminal) return requireYes(await askWithoutDrawing(session, question));
  const { confirm } = await import('../terminal/ink/confirm.tsx');
  requireYes((await confirm(question, undefined, terminal)).answer);
}

/** Returns only if the user agrees. Where nothing can be drawn, the option stays on. */
export async function requireChoice(
  session: Session,
  verb: string,
  entries: ChecklistEntry[],
  option?: PromptToggle,
): Promise<Choice> {
  const choice = await askForChoice(session, verb, entries, option);
  requireYes(choice.answer);
  return choice;
}

async function askForChoice(
  session: Session,
  verb: string,
  entries: ChecklistEntry[],
  option?: PromptToggle,
): Promise<Choice> {
  const terminal = session.printer.terminal('stderr');
  if (terminal && entries.length > 1) {
    const { choose } = await import('../terminal/ink/checklist.tsx');
    return choose(verb, entries, option, terminal);
  }
  // A single workload is asked about on its own, so yes to it is as good as a tick.
  const isTicked = (position: number) => entries.length === 1 || !entries[position]?.startsUnticked;
  const ticked = new Set([...entries.keys()].filter(isTicked));
  const question = `${verb} ${count(ticked.size, 'workload')}?`;
  if (terminal) {
    const { confirm } = await import('../terminal/ink/confirm.tsx');
    return { ...(await confirm(question, option, terminal)), ticked };
  }
  const leftOut = entries.length - ticked.size;
  if (leftOut > 0) {
    session.printer.note(
      `${count(leftOut, 'workload')} with data or running work must be named to move.`,
    );
  }
  if (option) session.printer.note(`This will ${option.label}.`);
  return {
    answer: await askWithoutDrawing(session, question),
    ticked,
    isOptionOn: option !== undefined,
  };
}

async function askWithoutDrawing({ context }: Session, question: string): Promise<'yes' | 'no'> {
  const { stdin: input, stderr: output, signal } = context;
  const { createInterface } = await import('node:readline');
  await discardTypedAhead(input);
  const reader = createInterface({ input, terminal: false, signal });
  output.write(`${question} [y/N] `);
  const { value } = (await reader[Symbol.asyncIterator]().next()) as { value?: string };
  reader.close();
  signal.throwIfAborted();
  return /^y(es)?$/i.test(value?.trim() ?? '') ? 'yes' : 'no';
}

/** On a terminal, waits are shown with a spinner. A pipe gets only what stays. */
export async function openProgress({ printer }: Session): Promise<ProgressView> {
  const terminal = printer.terminal('stderr');
  if (terminal) return (await import('../terminal/ink/progress.tsx')).showProgress(terminal);
  return {
    log: (lines) => printer.text('stderr', toPlainText(lines)),
    waiting() {},
    async close() {},
  };
}
