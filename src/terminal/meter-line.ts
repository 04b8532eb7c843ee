// Draws a Meter's reading on one line. Ink would not do: it draws later, and a computation leaves it no time.
import type { Display, TaskProgress } from '../base/meter.ts';
import { escapeLine } from './escape.ts';
import { sizeOf, spinnerAt, type OutputStream } from './terminal.ts';
import { cutText, widthOf } from './text-width.ts';

const ERASE_LINE = '\r\x1b[K';

function describeAmount({ done, total }: TaskProgress): string {
  if (total) return `: ${Math.min(Math.floor((100 * done) / total), 100)}%`;
  return done > 0 ? `: ${done} so far` : '';
}

export class MeterLine implements Display {
  private readonly output: OutputStream;
  private shown = '';
  private suspensions = 0;

  constructor(output: OutputStream) {
    this.output = output;
  }

  show(reading: TaskProgress, frame: number): void {
    if (this.suspensions > 0) return;
    const amount = describeAmount(reading);
    // A line that wrapped could not be erased. Two columns are left for the echo of Ctrl-C.
    const room = Math.max(sizeOf(this.output).columns - widthOf(amount) - 3, 1);
    const text = cutText(`${spinnerAt(frame)} ${escapeLine(reading.caption)}`, room) + amount;
    if (text !== this.shown) this.output.write(ERASE_LINE + text);
    this.shown = text;
  }

  erase(): void {
    if (this.shown !== '') this.output.write(ERASE_LINE);
    this.shown = '';
  }

  /** Leaves the terminal to another view, until the function that it gives is called. */
  suspend(): () => void {
    this.erase();
    this.suspensions += 1;
    return () => void (this.suspensions -= 1);
  }
}
