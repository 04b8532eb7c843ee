// Prints a report once, or keeps it current for `--watch`.
import { Interrupted } from '../base/errors.ts';
import { isTransient } from '../kube/api/errors.ts';
import { line, toned, toPlainText, type Line } from '../terminal/lines.ts';
import { flag } from './flags.ts';
import type { StructuredFormat } from './printer.ts';
import type { Session } from './session.ts';

export const watchFlag = flag.boolean({
  short: 'w',
  describe: 'Keep the output current until Ctrl-C.',
});

export interface Report {
  /** Either may be made only as it is read, and must bear being read twice. */
  items: Iterable<unknown>;
  lines: Iterable<Line>;
  /** What JSON has beside its items. */
  beside?: object;
  /** What counts as a change, where the lines change with the time too. */
  content?: string;
}

export interface ShowOptions {
  output: StructuredFormat | undefined;
  /** Milliseconds between readings; absent to show it once. */
  every?: number;
}

/** A terminal is redrawn in place. A pipe gets the report again whenever it has changed. */
export async function show(read: () => Promise<Report>, options: ShowOptions, session: Session) {
  try {
    await showUntilInterrupted(read, options, session);
  } finally {
    session.stopWatching();
  }
}

async function showUntilInterrupted(
  read: () => Promise<Report>,
  { output, every }: ShowOptions,
  { printer, host }: Session,
) {
  const print = ({ items, lines, beside }: Report) =>
    output ? printer.items(output, items, beside) : printer.lines('stdout', lines);
  let report = await read();
  if (every === undefined) return print(report);

  const terminal = output ? undefined : printer.terminal('stdout');
  const live = terminal && (await (await import('../terminal/ink/live.tsx')).showLive(terminal));
  let shown: string | undefined;
  let problem: Line[] = [];
  try {
    for (;;) {
      const text = report.content ?? toPlainText([...report.lines]);
      if (live) live.show([...problem, ...report.lines]);
      else if (text !== shown) await print(report);
      if (!live && text !== shown && output === 'yaml') printer.text('stdout', '---\n');
      shown = text;
      await host.clock.sleep(every, host.signal);
      try {
        report = await read();
        problem = [];
      } catch (error) {
        if (!(error instanceof Error) || !isTransient(error)) throw error;
        problem = [line(toned('bad', `This is out of date: ${error.message}`))];
        if (!live) printer.warn(error.message);
      }
    }
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  } finally {
    await live?.close();
  }
}
