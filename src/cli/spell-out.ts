import { UsageError } from '../errors.ts';
import { dashed, type Flag, type Flags } from './flags.ts';

interface Named {
  name: string;
  flag: Flag<unknown>;
}

/** Every way to write a flag, dashes included. */
export function spellings(flags: Flags): Map<string, Named> {
  const found = new Map<string, Named>();
  for (const [key, flag] of Object.entries(flags)) {
    const named = { name: dashed(key), flag };
    for (const long of [named.name, ...(flag.aliases ?? [])]) found.set(`--${long}`, named);
    if (flag.short) found.set(`-${flag.short}`, named);
  }
  return found;
}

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
    const { name, flag } = known.get(spelling) ?? {};
    if (!flag) {
      words.push(word);
    } else if (rest.startsWith('=')) {
      words.push(`--${name}${rest}`);
    } else if (flag.bare !== undefined) {
      words.push(`--${name}=${flag.bare}`);
      if (rest !== '') pending.unshift(`-${rest}`);
    } else {
      const value = rest || pending.shift();
      if (value === undefined) throw new UsageError(`flag needs an argument: ${spelling}`);
      words.push(`--${name}=${value}`);
    }
  }
  return words;
}
