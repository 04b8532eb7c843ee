// Views are lines of toned text, which a pipe gets plain and Ink draws in colour.
import { escapeLine } from './escape.ts';
import { widthOf } from './text-width.ts';

/** These tell things apart, and mean neither good nor bad. */
export const HUES = ['hue1', 'hue2', 'hue3', 'hue4', 'hue5', 'hue6'] as const;

export type Tone =
  'good' | 'bad' | 'warn' | 'muted' | 'strong' | 'accent' | 'alarm' | (typeof HUES)[number];

export interface Span {
  text: string;
  tone?: Tone;
}

export type Line = Span[];

/** False and undefined leave nothing, so that a part can be conditional. */
export type Part = string | Span | Line | false | undefined;

const COLUMN_GAP = 3;

export const toned = (tone: Tone | undefined, text: string): Span => ({ text, tone });

function escaped(span: Span): Span {
  const text = escapeLine(span.text);
  return text === span.text ? span : { text, tone: span.tone };
}

export function line(...parts: Part[]): Line {
  const spans: Line = [];
  for (const part of parts) {
    if (!part) continue;
    if (typeof part === 'string') spans.push({ text: escapeLine(part) });
    else if (Array.isArray(part)) spans.push(...part.map(escaped));
    else spans.push(escaped(part));
  }
  return spans;
}

export function textOf(spans: Line): string {
  return spans.reduce((whole, { text }) => whole + text, '');
}

export function widthOfLine(spans: Line): number {
  return spans.reduce((sum, { text }) => sum + widthOf(text), 0);
}

export function indent(lines: Line[], spaces = 2): Line[] {
  return lines.map((spans) =>
    spans.length > 0 ? [{ text: ' '.repeat(spaces) }, ...spans] : spans,
  );
}

/** Aligns cells in columns, as kubectl does. */
export function table(rows: Part[][], gap = COLUMN_GAP): Line[] {
  const cells = rows.map((row) => row.map((cell) => line(cell)));
  const cellWidths = cells.map((row) => row.map(widthOfLine));
  const widths: number[] = [];
  for (const row of cellWidths) {
    row.forEach((width, column) => (widths[column] = Math.max(widths[column] ?? 0, width)));
  }
  return cells.map((row, index) => {
    const last = row.findLastIndex((cell) => cell.length > 0);
    const spans: Line = [];
    row.slice(0, last + 1).forEach((cell, column) => {
      const padding = (widths[column] ?? 0) - (cellWidths[index]?.[column] ?? 0) + gap;
      spans.push(...cell);
      if (column < last) spans.push({ text: ' '.repeat(padding) });
    });
    return spans;
  });
}

/** A table with a header; where that is too wide, a short block for each row. */
export function fittedTable(rows: Part[][], width: number): Line[] {
  const aligned = table(rows);
  if (width === Infinity || aligned.every((spans) => widthOfLine(spans) <= width)) return aligned;
  const [[, ...titles] = [], ...body] = rows;
  return body.flatMap(([name, ...cells]) => {
    const labelled = cells.flatMap((cell, column) =>
      cell ? [line(toned('muted', `${textOf(line(titles[column])).toLowerCase()}: `), cell)] : [],
    );
    return [line(name), ...indent(labelled)];
  });
}

export function toPlainText(lines: Line[]): string {
  return lines.map((spans) => `${textOf(spans)}\n`).join('');
}
