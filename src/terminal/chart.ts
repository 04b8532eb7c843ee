// Draws numbers over time with block characters.
import { line, toned, type Line, type Tone } from './lines.ts';

const EIGHTHS = ' ▁▂▃▄▅▆▇█';

const highest = (values: readonly number[]) =>
  values.reduce((most, value) => Math.max(most, value), 0);

/** One row of a chart that is `height` rows high, counted from the bottom. */
function blocks(values: readonly number[], height: number, row: number): string {
  const top = highest(values) || 1;
  const cell = (value: number) =>
    Math.min(Math.max(Math.ceil((value / top) * height * 8) - row * 8, 0), 8);
  return values.map((value) => EIGHTHS.charAt(cell(value))).join('');
}

export function sparkline(values: readonly number[]): string {
  return blocks(values, 1, 0);
}

export interface Series {
  title: string;
  tone: Tone;
  points: { time: number; value: number }[];
  format: (value: number) => string;
}

/** Each column shows the peak of its stretch of time. */
export function chart(
  { title, tone, points, format }: Series,
  width: number,
  height: number,
): Line[] {
  const start = points[0]?.time ?? 0;
  const span = (points.at(-1)?.time ?? 0) - start || 1;
  const peaks: (number | undefined)[] = Array.from({ length: width });
  const lasts = [...peaks];
  for (const { time, value } of points) {
    const column = Math.min(Math.floor(((time - start) / span) * width), width - 1);
    peaks[column] = Math.max(peaks[column] ?? 0, value);
    lasts[column] = value;
  }
  let standing = 0;
  const values = peaks.map((peak, column) => {
    standing = lasts[column] ?? standing;
    return peak ?? standing;
  });
  const rows = Array.from({ length: height }, (_, row) =>
    line(toned('muted', '│'), toned(tone, blocks(values, height, height - 1 - row))),
  );
  return [
    line(toned('strong', title), toned('muted', ` (peak ${format(highest(values))})`)),
    ...rows,
  ];
}
