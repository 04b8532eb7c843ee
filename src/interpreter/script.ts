// Ties a rule's script to the lines of the YAML file that holds it.
import { Failure, type Location } from '../base/errors.ts';
import type { SourceFile, TextRange } from '../kube/yaml/source.ts';
import { templateHint } from '../kube/yaml/template.ts';
import { countUpTo } from '../base/collections.ts';
import { commentsIn } from './lua/parse.ts';
import type { LuaText } from './lua/sandbox.ts';
import type { ScriptError } from './lua/script-error.ts';

// A block's header, or an opening quote, with any tag and anchor before it.
const SCALAR_OPENING = /^(?:[!&]\S*\s+)*(?:([|>]).*|(["']))?/;
const BLANKS = /\s*/y;
const DOUBLE_QUOTED_ESCAPE = /\\(x..|u....|U.{8}|.|$)/g;

/** A rule's Lua, which knows the line of its file that each character came from. */
export class Script implements LuaText {
  readonly text: string;
  readonly fileLineStarts: number[] = [];
  readonly source: SourceFile;
  private readonly fileLines: number[] = [];
  private readonly isFolded: boolean;
  private swallowing: { offset: number | undefined } | undefined;

  /** `span` is where the YAML scalar is written. Without one, the source is the script itself. */
  constructor(text: string, source: SourceFile, span?: TextRange) {
    this.text = text;
    this.source = source;
    const written = span ? source.text.slice(span.start, span.end) : text;
    const [opening = '', block, quote] = span ? (SCALAR_OPENING.exec(written) ?? []) : [];
    this.isFolded = span !== undefined && block !== '|';
    const firstLine = source.lineOf((span?.start ?? 0) + opening.length);
    this.align(written.slice(opening.length).split(/\r\n?|\n/), firstLine, quote);
  }

  /** YAML only changes white space, so the visible characters of file and script pair up. */
  private align(writtenLines: string[], firstLine: number, quote: string | undefined): void {
    let start = this.nextVisible(0);
    writtenLines.forEach((written, index) => {
      const content = unquote(written, quote).trim();
      if (start === this.text.length || content === '') return;
      this.fileLineStarts.push(start);
      this.fileLines.push(firstLine + index);
      start = this.after(content, start);
    });
  }

  /** The first visible character after those that pair up with `content`. */
  private after(content: string, start: number): number {
    if (this.text.startsWith(content, start)) return this.nextVisible(start + content.length);
    let offset = start;
    for (let left = content.replace(/\s/g, '').length; left > 0; left -= 1) {
      offset = this.nextVisible(offset + 1);
    }
    return offset;
  }

  private nextVisible(offset: number): number {
    BLANKS.lastIndex = offset;
    return BLANKS.test(this.text) ? BLANKS.lastIndex : this.text.length;
  }

  locate(offset = 0): Location {
    const firstVisible = this.nextVisible(offset);
    const line = this.fileLines[countUpTo(this.fileLineStarts, firstVisible) - 1];
    return line === undefined ? { file: this.source.name } : this.source.atLine(line);
  }

  /** Turns a script's error into a Failure at its line of the user's file. */
  failure({ message, offset, hint }: Pick<ScriptError, 'message' | 'offset' | 'hint'>): Failure {
    const location = this.locate(offset);
    return new Failure(message, {
      location,
      hint: templateHint(location.text) ?? this.foldingProblem() ?? hint,
    });
  }

  /** Says so if folding has joined a `--` comment to the code of a later line. */
  foldingProblem(): string | undefined {
    this.swallowing ??= { offset: this.swallowingComment() };
    const comment = this.swallowing.offset;
    if (comment === undefined) return undefined;
    return (
      `YAML folds line ${this.locate(comment).line} into the next, so its -- comment ` +
      'swallows the code there; write `luaScript: |` instead of `>`'
    );
  }

  private swallowingComment(): number | undefined {
    if (!this.isFolded || !this.text.includes('--')) return undefined;
    const startsCode = (offset: number) => !this.text.startsWith('--', offset);
    const swallowing = commentsIn(this.text).find(
      ([start, end]) =>
        !/^--\[=*\[/.test(this.text.slice(start, end)) &&
        this.fileLineStarts.some((offset) => offset > start && offset < end && startsCode(offset)),
    );
    return swallowing?.[0];
  }
}

/** Gives each escape the width of what it stands for. */
function unquote(written: string, quote: string | undefined): string {
  if (quote === "'") return written.replaceAll("''", "'");
  if (quote !== '"') return written;
  return written.replace(DOUBLE_QUOTED_ESCAPE, (_, escape: string) => {
    if (escape.length > 1) return String.fromCodePoint(Number.parseInt(escape.slice(1), 16));
    return /^[ntrfv_LP\s]?$/.test(escape) ? '' : escape;
  });
}
