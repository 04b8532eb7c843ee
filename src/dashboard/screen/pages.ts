// Lays a page out, and moves about on it: from stop to stop, and by scrolling beyond those.
import { wrapLine } from '../../terminal/fit.ts';
import { indent, line, textOf, toned, widthOfLine, type Line } from '../../terminal/lines.ts';
import type { Page } from './tab.ts';

export interface OpenPage {
  page: Page;
  scroll: number;
  /** By key. Without one, the cursor is on the first stop. */
  stop?: string;
}

/** The page as the last frame has laid it out. */
export interface Extent {
  /** The rows that fit. */
  height: number;
  pageLength: number;
  /** The row of each stop, after wrapping. */
  stops: [key: string, row: number][];
}

export const clamp = (value: number, most: number) => Math.max(Math.min(value, most), 0);

export function stopIndex({ stop }: OpenPage, stops: Extent['stops']): number {
  return Math.max(
    stops.findIndex(([key]) => key === stop),
    0,
  );
}

export function moveOnPage(
  open: OpenPage,
  step: number,
  { height, pageLength, stops }: Extent,
): OpenPage {
  const isShown = (row: number, scroll: number) => row >= scroll && row < scroll + height;
  const index = stopIndex(open, stops);
  const next = Math.abs(step) === 1 ? stops[index + step] : undefined;
  if (next && isShown(next[1], open.scroll)) return { ...open, stop: next[0] };

  const scroll = clamp(open.scroll + step, pageLength - height);
  const shown = stops.filter(([, row]) => isShown(row, scroll));
  const keeps = shown.find((stop) => stop === next) ?? shown.find((stop) => stop === stops[index]);
  const [stop = open.stop] = keeps ?? (step > 0 ? shown[0] : shown.at(-1)) ?? [];
  return { ...open, scroll, stop };
}

const MARGIN = 2;

/** The rows after the first are indented beyond it. */
function hanging(spans: Line, width: number): Line[] {
  if (widthOfLine(spans) <= width) return [spans];
  const depth = Math.min(Math.max(textOf(spans).search(/\S/), 0) + 2, Math.floor(width / 2));
  const [first = [], ...rest] = wrapLine(spans, width - depth);
  return [first, ...indent(rest, depth)];
}

/** The margin is for the cursor. A stop is one row, so its line is cut and not wrapped. */
export function layOut(open: OpenPage, width: number): { lines: Line[]; stops: Extent['stops'] } {
  const content = open.page.content(width - MARGIN);
  const keys = new Map(Array.from(content.stops ?? [], ([key, index]) => [index, key]));
  const stops: Extent['stops'] = [];
  const lines: Line[] = [];
  for (const [index, spans] of content.lines.entries()) {
    const key = keys.get(index);
    if (key !== undefined) stops.push([key, lines.length]);
    lines.push(...(key === undefined ? hanging(spans, width - MARGIN) : [spans]));
  }
  const [, current] = stops[stopIndex(open, stops)] ?? [];
  return {
    lines: lines.map((spans, row) => line(row === current ? toned('accent', '❯ ') : '  ', spans)),
    stops,
  };
}
