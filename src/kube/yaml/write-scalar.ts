// Writes a string in the style, and with the line folding, that Kubernetes tools give it.
import { REORDERING_MARK } from '../../base/escapes.ts';
import { resolvePlainScalar } from './scalars.ts';

export interface ScalarPosition {
  /** The column at which the scalar starts. */
  column: number;
  /** The indentation of its further lines. */
  indent: number;
  /** A key stays on one line. */
  isKey?: boolean;
  /** Leaves the marks that reorder text as they are, as Go does. */
  keepsMarks?: boolean;
}

const FOLD_AFTER_COLUMN = 80;

const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const NEEDS_ESCAPE = new RegExp(`["\\\\\\n]|${UNPRINTABLE.source}`, 'gu');
const MARKS = new RegExp(REORDERING_MARK, 'gu');
const READS_AS_SYNTAX = /^(---|\.\.\.|[ #,[\]{}&*!|>'"%@`]|[-?]( |$))|:( |$)| #| $/;
const BASE_60_NUMBER = /^[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?$/;
const DATE = String.raw`\d{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01])`;
const TIME = String.raw`\d\d?:\d\d?:\d\d?(\.\d+)?`;
const TIMESTAMP = new RegExp(String.raw`^${DATE}([Tt]${TIME}(Z|[-+]\d\d:\d\d)| +${TIME})?$`);

const ESCAPES: Record<string, string> = {
  '\0': '0',
  '\x07': 'a',
  '\b': 'b',
  '\t': 't',
  '\n': 'n',
  '\v': 'v',
  '\f': 'f',
  '\r': 'r',
  '\x1b': 'e',
  '"': '"',
  '\\': '\\',
  '\x85': 'N',
  '\u2028': 'L',
  '\u2029': 'P',
};

/** YAML cannot hold half of a surrogate pair. Kubernetes reads one in JSON as U+FFFD. */
const wellFormed = (text: string) => text.replace(/\p{Cs}/gu, '\ufffd');

export function writeString(given: string, position: ScalarPosition): string {
  const text = wellFormed(given);
  // Go leaves this key bare, and it then reads back as a merge.
  if (position.isKey && text === '<<') return '"<<"';
  // Only between double quotes can a mark be escaped.
  const hasMark = !position.keepsMarks && REORDERING_MARK.test(text);
  if (hasMark || UNPRINTABLE.test(text) || readsAsAnotherType(text)) {
    return doubleQuoted(text, position);
  }
  if (text.includes('\n')) {
    return / (\n|$)/.test(text) ? doubleQuoted(text, position) : literalBlock(text, position);
  }
  if (READS_AS_SYNTAX.test(text)) {
    return fold(`'${text.replaceAll("'", "''")}'`, /(?<!^'| ) (?! |'$)/, position);
  }
  return fold(text, /(?<! ) (?! )/, position);
}

export function readsAsAnotherType(text: string): boolean {
  if (resolvePlainScalar(text) !== text) return true;
  return BASE_60_NUMBER.test(text) || TIMESTAMP.test(text);
}

function doubleQuoted(text: string, position: ScalarPosition): string {
  const escaped = text.replace(NEEDS_ESCAPE, escape);
  return fold(
    `"${position.keepsMarks ? escaped : escaped.replace(MARKS, escape)}"`,
    /(?<!^"| ) (?!"$)/,
    position,
  );
}

export function escape(character: string): string {
  const named = ESCAPES[character];
  if (named !== undefined) return `\\${named}`;
  const code = character.codePointAt(0) ?? 0;
  const hex = code.toString(16).toUpperCase();
  if (code <= 0xff) return `\\x${hex.padStart(2, '0')}`;
  return code <= 0xffff ? `\\u${hex.padStart(4, '0')}` : `\\U${hex.padStart(8, '0')}`;
}

function literalBlock(text: string, { indent }: ScalarPosition): string {
  const indentation = /^[ \n]/.test(text) ? '2' : '';
  const keep = /(^|\n)\n$/.test(text) ? '+' : '';
  const chomping = text.endsWith('\n') ? keep : '-';
  const lines = text.replace(/\n$/, '').split('\n');
  const body = lines.map((line) => (line === '' ? '' : ' '.repeat(indent) + line));
  return [`|${indentation}${chomping}`, ...body].join('\n');
}

/** Breaks the line at each breakable space that lies past the last column. */
function fold(text: string, breakableSpace: RegExp, position: ScalarPosition): string {
  if (position.isKey || position.column + text.length <= FOLD_AFTER_COLUMN) return text;
  const [first = '', ...words] = text.split(breakableSpace);
  let folded = first;
  let column = position.column + first.length;
  for (const word of words) {
    if (column > FOLD_AFTER_COLUMN) {
      // A reader would drop a space at the start of the line.
      const kept = word.startsWith(' ') ? `\\${word}` : word;
      folded += `\n${' '.repeat(position.indent)}${kept}`;
      column = position.indent + kept.length;
    } else {
      folded += ` ${word}`;
      column += 1 + word.length;
    }
  }
  return folded;
}
