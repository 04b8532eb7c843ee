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
