import { UsageError } from '../base/errors.ts';
import { dashed, type Flag, type Flags } from './flags.ts';

interface Named {
  key: string;
  name: string;
  flag: Flag<unknown>;
}

/** Every way to write a flag, dashes included. */
export function spellings(flags: Flags): Map<string, Named> {
  const found = new Map<string, Named>();
  for (const [key, flag] of Object.entries(flags)) {
    const named = { key, name: dashed(key), flag };
    for (const long of [named.name, ...(flag.aliases ?? [])]) found.set(`--${long}`, named);
    if (flag.short) found.set(`-${flag.short}`, named);
  }
  return found;
}

/** Starts each value, so that yargs neither drops an empty one nor strips its quotes. */
export const VALUE_MARK = ':';

const spelled = (name: string, value: string) => `--${name}=${VALUE_MARK}${value}`;

/**
 * Rewrites each known flag as `--name=value`, by kubectl's rules where yargs has others: `-ojson`
 * is one flag, a value may start with a dash, and `--dry-run web` does not take `web`.
 */
export function spellOut(argv: readonly string[], flags: Flags): string[] {
  const known = spellings(flags);
  const pending = [...argv];
  const words: string[] = [];
  for (let word = pending.shift(); word !== undefined; word = pending.shift()) {
    if (word === '--') return [...words, word, ...pending];
    const [, spelling = '', rest = ''] = /^(--[^=]*|-.)([^]*)$/.exec(word) ?? [];
    const { name = '', flag } = known.get(spelling) ?? {};
    if (!flag) {
      words.push(word);
    } else if (rest.startsWith('=')) {
      words.push(spelled(name, rest.slice(1)));
    } else if (flag.bare !== undefined) {
      words.push(spelled(name, flag.bare));
      if (rest !== '') pending.unshift(`-${rest}`);
    } else {
      const value = rest || pending.shift();
      if (value === undefined) throw new UsageError(`flag needs an argument: ${spelling}`);
      words.push(spelled(name, value));
    }
  }
  return words;
}
