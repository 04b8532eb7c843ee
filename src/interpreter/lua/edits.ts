// Collects changes to a script's tokens, and writes the changed script.
import type { Token } from 'luaparse';
import { countUpTo } from '../../base/collections.ts';
import type { Lines } from './lines.ts';
import { numberLiteral, stringLiteral } from './literals.ts';
import { TOKEN, type Range } from './parse.ts';

/** Changes to a script's tokens, addressed by their offsets in its text. */
export class Edits {
  private readonly text: string;
  private readonly tokens: Token[];
  private readonly starts: number[];
  private readonly before = new Map<number, string>();
  private readonly after = new Map<number, string>();
  private readonly replacements = new Map<number, string>();

  constructor(text: string, tokens: Token[]) {
    this.text = text;
    this.tokens = tokens.filter((token) => token.type !== TOKEN.end);
    this.starts = this.tokens.map(({ range }) => range[0]);
  }

  /** Wrap outer ranges first. */
  wrap([start, end]: Range, opening: string, closing = ''): void {
    this.before.set(start, (this.before.get(start) ?? '') + opening);
    this.after.set(end, closing + (this.after.get(end) ?? ''));
  }

  replace([start]: Range, code: string): void {
    this.replacements.set(start, code);
  }

  /** The first token with this spelling at or after an offset. */
  find(spelling: string, offset: number): Range {
    for (let index = countUpTo(this.starts, offset - 1); index < this.tokens.length; index += 1) {
      const range = this.tokens[index]?.range;
      if (range && this.text.slice(...range) === spelling) return range;
    }
    throw new Error(`no "${spelling}" after offset ${offset}`);
  }

  /** The edited script, with each token on the line that `lines` gives it. */
  apply(lines: Lines): string {
    let code = '';
    let line = 1;
    for (const token of this.tokens) {
      const [start, end] = token.range;
      const wanted = lines.lineAt(start);
      code += wanted > line ? '\n'.repeat(wanted - line) : ' ';
      code += this.before.get(start) ?? '';
      code += this.replacements.get(start) ?? this.respell(token);
      code += this.after.get(end) ?? '';
      line = wanted;
    }
    return code;
  }

  private respell({ type, range }: Token): string {
    const spelling = this.text.slice(...range);
    if (type === TOKEN.number) return numberLiteral(spelling);
    if (type === TOKEN.string) return stringLiteral(spelling);
    // In Lua 5.1 this is a name like any other.
    return spelling === '_ENV' ? '_ENV_' : spelling;
  }
}
