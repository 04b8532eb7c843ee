// Writes to stdout and stderr: through Ink on a terminal, and as plain text in a pipe.
import { yieldToEventLoop } from '../base/clock.ts';
import { batchesOf } from '../base/collections.ts';
import type { Failure } from '../base/errors.ts';
import { Meter } from '../base/meter.ts';
import { writeYaml } from '../kube/yaml/write.ts';
import { escapeControls, escapeJson } from '../terminal/escape.ts';
import { failureLines } from '../terminal/failure.ts';
import { line, toPlainText, type Line } from '../terminal/lines.ts';
import { MeterLine } from '../terminal/meter-line.ts';
import type { Terminal } from '../terminal/terminal.ts';
import type { Context } from './context.ts';
import { jsonInPieces } from './json-output.ts';

export type Channel = 'stdout' | 'stderr';
export type StructuredFormat = 'json' | 'yaml';

const LINES_AT_A_TIME = 500;

/** Results go to stdout; everything else goes to stderr. */
export class Printer {
  /** Shows long work on stderr, if that is a terminal. */
  readonly meter: Meter;
  private readonly meterLine: MeterLine;
  private readonly context: Context;
  private readonly remarks = new Set<string>();
  private readonly warnings = new Set<string>();

  constructor(context: Context) {
    this.context = context;
    this.meterLine = new MeterLine(context.stderr);
    this.meter = new Meter(
      context.clock,
      context.signal,
      this.terminal('stderr') && this.meterLine,
    );
  }

  get hasWarned(): boolean {
    return this.warnings.size > 0;
  }

  /** Of stdout. A pipe has no limit. */
  get width(): number {
    return this.terminal('stdout')?.output.columns || Infinity;
  }

  /** Undefined when the channel is a pipe, a file, or a terminal that cannot draw. */
  terminal(channel: Channel): Terminal | undefined {
    const { stdin, env, signal, [channel]: output } = this.context;
    if (!output.isTTY || env.TERM === 'dumb') return undefined;
    const suspendMeter = () => this.meterLine.suspend();
    return { input: stdin, output, hasColor: env.NO_COLOR === undefined, signal, suspendMeter };
  }

  text(channel: Channel, text: string): void {
    this.write(channel, escapeControls(text));
  }

  private write(channel: Channel, escaped: string): void {
    this.meterLine.erase();
    this.context[channel].write(escaped);
  }

  /** Ctrl-C stops a long report. One that is begun after Ctrl-C is printed whole. */
  async lines(channel: Channel, lines: Iterable<Line>): Promise<void> {
    const { signal } = this.context;
    const mayStop = !signal.aborted;
    let isFirst = true;
    for (const batch of batchesOf(lines, LINES_AT_A_TIME)) {
      if (mayStop && !isFirst) await yieldToEventLoop(signal);
      await this.someLines(channel, batch);
      isFirst = false;
    }
  }

  private async someLines(channel: Channel, lines: Line[]): Promise<void> {
    const terminal = this.terminal(channel);
    if (!terminal) return this.text(channel, toPlainText(lines));
    const { printLines } = await import('../terminal/ink/print.tsx');
    await printLines(lines, terminal).finally(terminal.suspendMeter());
  }

  items(format: StructuredFormat, items: Iterable<unknown>, beside: object = {}): void {
    if (format === 'yaml') return this.text('stdout', writeYaml({ items: [...items], ...beside }));
    for (const piece of jsonInPieces(items, beside)) this.write('stdout', escapeJson(piece));
  }

  readonly note = (message: string): void => {
    this.text('stderr', toPlainText([line(message)]));
  };

  /** Says once what an answer leaves out. That is no warning, and so never fails a command. */
  readonly remark = (message: string): void => {
    if (!this.remarks.has(message)) this.note(`Note: ${message}`);
    this.remarks.add(message);
  };

  /** Each warning is printed once. */
  readonly warn = (message: string): void => {
    if (!this.warnings.has(message)) this.note(`Warning: ${message}`);
    this.warnings.add(message);
  };

  failure(failure: Failure): void {
    this.text('stderr', toPlainText(failureLines(failure)));
  }
}
