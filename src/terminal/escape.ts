// Escapes the characters with which untrusted text could control a terminal.
import { REORDERING_MARK, unicodeEscape } from '../base/escapes.ts';

const CONTROL_BUT_TAB_OR_NEWLINE = /[^\P{Cc}\t\n]/u;
const UNSAFE = new RegExp(`${CONTROL_BUT_TAB_OR_NEWLINE.source}|${REORDERING_MARK.source}`, 'gu');
const UNSAFE_IN_LINE = new RegExp(`\\p{Cc}|${REORDERING_MARK.source}`, 'u');

/** Makes text from files and servers unable to drive the terminal. Also valid inside JSON. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE, unicodeEscape);
}

/** The same, ten times as fast for most of what `JSON.stringify` gives: it leaves only DEL of ASCII. */
export function escapeJson(json: string): string {
  const isAscii = Buffer.byteLength(json) === json.length;
  return isAscii && !json.includes('\x7f') ? json : escapeControls(json);
}

/** The same, for text that must not start a line of its own. */
export function escapeLine(text: string): string {
  if (!UNSAFE_IN_LINE.test(text)) return text;
  return escapeControls(text)
    .replace(/\s*\n\s*/g, ' ')
    .replaceAll('\t', ' ');
}
