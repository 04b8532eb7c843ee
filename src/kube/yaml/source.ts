// Maps parsed values back to the lines of their file, for errors.
import type { Location } from '../../base/errors.ts';
import { countUpTo } from '../../base/collections.ts';

export interface TextRange {
  start: number;
  end: number;
}

/** Where an entry of a map is written. */
export interface EntrySpans {
  key: TextRange;
  value: TextRange;
}

const BLANKS_AND_COMMENTS = /(?:\s|#.*)*/y;
const LINE_END = /\r\n?|\n/g;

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

  /** A span may begin with the blanks and comments that lead up to it, as js-yaml's do. */
  record(map: object, entries: Map<string, EntrySpans>): void {
    if (!this.entries.has(map)) this.entries.set(map, entries);
  }

  entry(map: object, key: string): EntrySpans | undefined {
    const entry = this.entries.get(map)?.get(key);
    return entry && { key: this.trimmed(entry.key), value: this.trimmed(entry.value) };
  }

  /** The line of one key of a map or, failing that, of the map's first key. */
  locate(map: unknown, key = ''): Location {
    const entries = map instanceof Object ? this.entries.get(map) : undefined;
    const entry = entries?.get(key) ?? entries?.values().next().value;
    return entry ? this.atSpan(entry.key) : { file: this.name };
  }

  atSpan(span: TextRange): Location {
    return this.atLine(this.lineOf(this.trimmed(span).start));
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

  private trimmed({ start, end }: TextRange): TextRange {
    BLANKS_AND_COMMENTS.lastIndex = start;
    BLANKS_AND_COMMENTS.test(this.text);
    return { start: Math.min(BLANKS_AND_COMMENTS.lastIndex, end), end };
  }

  private starts(): number[] {
    if (this.lineStarts) return this.lineStarts;
    this.lineStarts = [0];
    while (LINE_END.test(this.text)) this.lineStarts.push(LINE_END.lastIndex);
    return this.lineStarts;
  }
}
