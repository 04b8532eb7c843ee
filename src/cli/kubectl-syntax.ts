// Rewrites the few forms that kubectl reads differently from yargs, before yargs sees them.
import { spellings, type NamedFlag, type Flags } from './flags.ts';

export interface Rewritten {
  words: string[];
  /** The declared flags that occur among the words. */
  used: Set<NamedFlag>;
}

// Left as typed, an undeclared flag would take the next word, `--n` would pass for `-n`, and `--_`
// would be one of yargs's own keys. Under this name it is only ever an unknown option.
const UNDECLARED = '?';

const asUnknownOption = (word: string) =>
  `--${UNDECLARED}${encodeURIComponent(word.replace(/=[^]*/, ''))}=`;

/** The flag as it was typed, if yargs's key stands for an undeclared one. */
export function undeclaredFlag(key: string): string | undefined {
  return key.startsWith(UNDECLARED) ? decodeURIComponent(key.slice(UNDECLARED.length)) : undefined;
}

/** yargs looks for no command after `--`, so it goes only before the first word that needs it. */
function afterDoubleDash(words: string[]): string[] {
  const first = words.findIndex((word) => word.startsWith('-'));
  return first === -1 ? words : [...words.slice(0, first), '--', ...words.slice(first)];
}

/** `-ynshop` becomes `-y=true -n=shop`, and `--dry-run web` becomes `--dry-run=client web`. */
export function rewriteForYargs(typed: readonly string[], flags: Flags): Rewritten {
  const declared = spellings(flags);
  const pending = [...typed];
  const words: string[] = [];
  const used = new Set<NamedFlag>();
  for (let word = pending.shift(); word !== undefined; word = pending.shift()) {
    if (word === '--') return { words: [...words, ...afterDoubleDash(pending)], used };
    const [, spelling = '', rest = ''] = /^(--[^=]*|-[^])([^]*)$/.exec(word) ?? [];
    const named = declared.get(spelling);
    if (!named) {
      words.push(spelling === '' ? word : asUnknownOption(word));
      continue;
    }
    used.add(named);
    if (rest.startsWith('=')) {
      words.push(word);
    } else if (named.flag.bare !== undefined) {
      words.push(`${spelling}=${named.flag.bare}`);
      if (rest !== '') pending.unshift(`-${rest}`);
    } else if (rest !== '') {
      words.push(`${spelling}=${rest}`);
    } else {
      // The next word is its value, even if it looks like a flag.
      words.push(word, ...pending.splice(0, 1));
    }
  }
  return { words, used };
}
