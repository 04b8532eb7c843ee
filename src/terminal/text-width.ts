// Measures and breaks text by the columns that it fills on a terminal: a CJK character fills two.
import { stringWidth, wrapAnsi } from './layout-libraries.cjs';

/** ASCII and the symbols of our own views each fill one column, and need no library to say so. */
const NARROW = ' -~µ·×…←-↓─│└▁-▏░-▓●✓✗❯⠀-⣿';
const NEEDS_MEASURING = new RegExp(`[^${NARROW}]`);

export function widthOf(text: string): number {
  return NEEDS_MEASURING.test(text) ? stringWidth(text) : text.length;
}

/** Breaks at spaces, which are dropped there. A longer word is split only if `splitsWords`. */
export function wrapText(text: string, width: number, { splitsWords = false } = {}): string[] {
  if (widthOf(text) <= width) return [text];
  return wrapAnsi(text, width, { hard: splitsWords }).split('\n');
}

/** The start of the text, as far as it fits. */
export function cutText(text: string, width: number): string {
  if (!NEEDS_MEASURING.test(text)) return text.slice(0, width);
  const [first = ''] = wrapAnsi(text, width, { wordWrap: false, trim: false }).split('\n');
  return first;
}

/** How many rows Ink takes to draw the text, which it wraps with these same options. */
export function rowsInInk(text: string, width: number): number {
  if (widthOf(text) <= width) return 1;
  return wrapAnsi(text, width, { hard: true, trim: false }).split('\n').length;
}
