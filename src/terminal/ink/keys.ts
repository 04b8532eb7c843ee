// Splits Ink's input into single keystrokes.
import type { Key } from 'ink';

export interface Keystroke {
  input: string;
  key: Partial<Key>;
}

const CONTROLS: Record<string, Partial<Key>> = {
  '\r': { return: true },
  '\t': { tab: true },
  '\x7f': { delete: true },
};

/** Ink hands over characters that arrived together as one input. */
export function keystrokes(input: string, key: Key): Keystroke[] {
  if (input.length <= 1) return [{ input, key }];
  return Array.from(input, (character) => ({ input: character, key: CONTROLS[character] ?? {} }));
}

/** Any of a prompt's own keys, and then perhaps its answer. */
const PROMPT_KEYS = /^[ajks ]*(y(es)?)?\s*$/i;

/** Other text was meant for the shell. It cancels, so that a "y" in it cannot agree. */
export function promptKeystrokes(input: string, key: Key): Keystroke[] {
  const isStray = !key.ctrl && /\p{L}/u.test(input) && !PROMPT_KEYS.test(input);
  return isStray ? [{ input: 'n', key: {} }] : keystrokes(input, key);
}
