import { Failure, Interrupted } from '../errors.ts';
import type { Line } from '../ui/lines.ts';
import type { Session } from './session.ts';

/** Whether someone is there to answer. Off a terminal, nothing ever waits for input. */
export function canAsk({ context }: Session): boolean {
  return context.stdin.isTTY === true && context.stderr.isTTY === true;
}

/** Returns only if the user agrees. */
export async function requireConsent(session: Session, question: string): Promise<void> {
  const terminal = session.printer.terminal('stderr');
  const answer = terminal
    ? await (await import('../ui/ink/confirm.tsx')).confirm(question, terminal)
    : await askWithoutDrawing(session, question);
  if (answer === 'interrupted') throw new Interrupted('nothing was changed');
  if (answer === 'no') throw new Failure('cancelled; nothing was changed');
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

/** On a terminal, shows a spinner beside what `work` reports. */
export async function withProgress<T>(
  { printer }: Session,
  work: (report: (lines: Line[]) => void) => Promise<T>,
): Promise<T> {
  const terminal = printer.terminal('stderr');
  if (!terminal) return work(() => {});
  const { withSpinner } = await import('../ui/ink/spinner.tsx');
  return withSpinner(terminal, work);
}
