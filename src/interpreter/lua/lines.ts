// Maps the line numbers of a translated script back to the original.
import { countUpTo } from '../../base/collections.ts';

/**
 * Numbers the lines that Lua sees. A folded YAML block joins several lines of the file into one
 * line of the script, so the translation starts a new line wherever either of them does.
 */
export class Lines {
  private readonly text: string;
  private readonly starts: number[];

  constructor(text: string, fileLineStarts: readonly number[]) {
    const ownStarts = Array.from(text.matchAll(/\n/g), ({ index }) => index + 1);
    this.text = text;
    this.starts = [...new Set([0, ...ownStarts, ...fileLineStarts])].sort((a, b) => a - b);
  }

  lineAt(offset: number): number {
    return countUpTo(this.starts, offset);
  }

  offsetOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  /** The line as Karmada would number it. */
  scriptLine(line: number): number {
    return this.text.slice(0, this.offsetOf(line)).split('\n').length;
  }
}
