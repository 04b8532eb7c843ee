// Fits lines of toned text to a width, keeping their tones.
import { textOf, widthOfLine, type Line } from './lines.ts';
import { cutText, rowsInInk, wrapText } from './text-width.ts';

/** wrap-ansi composes accents, so offsets in its rows hold only for composed text. */
const composed = (spans: Line): Line =>
  spans.map(({ text, tone }) => ({ text: text.normalize(), tone }));

const indentationOf = (text: string) => text.length - text.trimStart().length;

function slice(spans: Line, start: number, end: number): Line {
  let offset = 0;
  return spans.map(({ text, tone }) => {
    const part = text.slice(Math.max(start - offset, 0), Math.max(end - offset, 0));
    offset += text.length;
    return { text: part, tone };
  });
}

/** Breaks at spaces where there are any. Only the first row keeps the indentation. */
export function wrapLine(whole: Line, width: number): Line[] {
  if (widthOfLine(whole) <= width) return [whole];
  const spans = composed(whole);
  // Leading spaces would be trimmed, so they are measured as a part of the first word.
  const text = textOf(spans).replace(/^ +/, (spaces) => '_'.repeat(spaces.length));
  let end = 0;
  return wrapText(text, width, { splitsWords: true }).map((row) => {
    const start = Math.max(text.indexOf(row, end), end);
    end = start + row.length;
    return slice(spans, start, end);
  });
}

/** A line that is too wide ends in an ellipsis. */
export function truncateLine(whole: Line, width: number): Line {
  if (widthOfLine(whole) <= width) return whole;
  const spans = composed(whole);
  return [...slice(spans, 0, cutText(textOf(spans), width - 1).length), { text: '…' }];
}

/** The rows that the Lines component takes for a line, each of which it indents like the first. */
export function heightOf(spans: Line, width: number): number {
  const text = textOf(spans);
  return rowsInInk(text.trimStart(), Math.max(width - indentationOf(text), 1));
}
