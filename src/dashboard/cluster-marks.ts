// One mark and one colour for each cluster, the same in every row for as long as the screen is open.
import { HUES, toned, type Span } from '../terminal/lines.ts';

/** They differ in shape, so that a bar needs no colour. Beyond these, only the colour differs. */
const MARKS = '█▒▄░▀abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ123456789';

export class ClusterMarks {
  private readonly positions = new Map<string, number>();

  /** One that joins later gets the next mark, and changes no other's. */
  reserve(names: Iterable<string>): void {
    for (const name of names) {
      if (!this.positions.has(name)) this.positions.set(name, this.positions.size);
    }
  }

  of(name: string, cells = 1): Span {
    this.reserve([name]);
    const position = this.positions.get(name) ?? 0;
    return toned(HUES[position % HUES.length], MARKS.charAt(position % MARKS.length).repeat(cells));
  }
}
