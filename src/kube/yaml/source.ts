// Maps parsed values back to the lines of their file, for errors.
import type { Location } from '../../base/errors.ts';
import { countUpTo } from '../../base/collections.ts';

export interface Span {
  start: number;
  end: number;
}

/** Where an entry of a map is written. */
export interface EntrySpans {
  key: Span;
  value: Span;
}

/** A file's text, and where its maps and their entries are in it. */
export class SourceFile {
  readonly name: string;
  readonly text: string;
  private readonly entries = new WeakMap<object, Map<string, EntrySpans>>();
  readonly showsText: boolean;
  private lineStarts: number[] | undefined;

  constructor(name: string, text: string, showsText = true) {
    this.name = name;
    this.text = text;
    this.showsText = showsText;
  }

  /** For a file that holds credentials: a copy whose errors give a line's number but not its text. */
  redacted(): SourceFile {
    return new SourceFile(this.name, this.text, false);
  }

  record(map: object, entries: Map<string, EntrySpans>): void {
    if (!this.entries.has(map)) this.entries.set(map, entries);
  }

  entry(map: object, key: string): EntrySpans | undefined {
    return this.entries.get(map)?.get(key);
  }

  /** The line of one key of a map or, failing that, of the map's first key. */
  locate(map: unknown, key = ''): Location {
    const entries = map instanceof Object ? this.entries.get(map) : undefined;
    const entry = entries?.get(key) ?? entries?.values().next().value;
    return entry ? this.atLine(this.lineOf(entry.key.start)) : { file: this.name };
  }

  atLine(line: number): Location {
    if (!this.showsText) return { file: this.name, line };
    const starts = this.starts();
    const text = this.text.slice(starts[line - 1] ?? this.text.length, starts[line]);
    return { file: this.name, line, text: text.replace(/[\r\n]+$/, '') };
  }

  lineOf(offset: number): number {
    return countUpTo(this.starts(), offset);
  }

  private starts(): number[] {
    this.lineStarts ??= [
      0,
      ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
    ];
    return this.lineStarts;
  }
}
