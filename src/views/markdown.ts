// Puts text into GitHub's Markdown so that it stays text: no markup, link, mention or emoji.
import { escapeLine } from '../terminal/escape.ts';

const PLAIN_WORD = /^[("']*[A-Za-z\d][A-Za-z\d/'=-]*[)"',;:.?]*$/;
/** These look plain, and GitHub links them to an issue or a commit. */
const LINKED = /\bGH-\d|\b[\da-f]{7,40}\b/i;

function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(longest + 1, least));
}

function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  return text.includes('`') ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

/** For the middle of a line. Each word that could be markup, and what is in backticks, becomes code. */
export function inlineText(text: string): string {
  return escapeLine(text).replace(/`([^`]+)`(?=[\s,;.]|$)|\S+/g, (word, quoted?: string) => {
    if (quoted !== undefined) return codeSpan(quoted);
    return PLAIN_WORD.test(word) && !LINKED.test(word) ? word : codeSpan(word);
  });
}

export function codeBlock(language: string, lines: readonly string[]): string {
  const text = lines.join('\n');
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}\n`;
}

/** Markdown is not read inside a summary, but HTML is. */
export function folded(summary: string, body: string): string {
  const text = escapeLine(summary).replace(/[^\w ./:()-]/gu, (each) => `&#${each.codePointAt(0)};`);
  return `<details><summary><code>${text}</code></summary>\n\n${body}\n</details>\n`;
}
