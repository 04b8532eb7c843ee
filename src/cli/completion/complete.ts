// Answers `__complete`, in the protocol that kubectl has for plugins.
import { Interrupted } from '../../base/errors.ts';
import type { Command } from '../command.ts';
import type { Context } from '../context.ts';
import { dispatch } from '../dispatch.ts';
import { dashed, spellings, type Flag, type Flags } from '../flags.ts';
import { GLOBAL_FLAGS } from '../global-flags.ts';
import { KARMADACTL_COMMANDS } from '../hand-over.ts';
import { parseCommandLine } from '../parse.ts';
import { Printer } from '../printer.ts';
import { Session } from '../session.ts';
import { namesFor } from './names.ts';

const FILES = ':0';
const NO_FILES = ':4';
// With start-up, that stays under two seconds.
const TIME_LIMIT = 1500;

interface Typed {
  positionals: string[];
  /** The connection flags, with their values. */
  globals: string[];
  snapshots: string[];
  /** The flag whose value comes next. */
  open?: [key: string, flag: Flag<unknown>];
}

function flagNamed(word: string, flags: Flags): Typed['open'] {
  const named = spellings(flags).get(word.replace(/=.*/, ''));
  return named && [named.key, named.flag];
}

/** Lenient, because the line is unfinished. */
function readTyped(words: readonly string[], flags: Flags): Typed {
  const typed: Typed = { positionals: [], globals: [], snapshots: [] };
  for (const word of words) {
    const { open } = typed;
    const named = open ? undefined : flagNamed(word, flags);
    typed.open = named && named[1].bare === undefined && !word.includes('=') ? named : undefined;
    if (open && Object.hasOwn(GLOBAL_FLAGS, open[0])) {
      typed.globals.push(`--${dashed(open[0])}=${word}`);
    }
    if (named && !typed.open && Object.hasOwn(GLOBAL_FLAGS, named[0])) typed.globals.push(word);
    if (!typed.open && (open ?? named)?.[0] === 'snapshot') {
      typed.snapshots.push(word.replace(/^--snapshot=/, ''));
    }
    if (!open && !word.startsWith('-')) typed.positionals.push(word);
  }
  return typed;
}

function commandWords([group, surplus]: string[], commands: readonly Command[]): string[] {
  if (surplus !== undefined) return [];
  const names = commands.map(({ name, summary }) => ({ words: name.split(' '), summary }));
  if (group !== undefined) {
    return names
      .filter(({ words }) => words[0] === group)
      .map(({ words, summary }) => `${words[1]}\t${summary}`);
  }
  return [
    ...names.map(({ words: [first = '', second], summary }) =>
      second ? first : `${first}\t${summary}`,
    ),
    ...KARMADACTL_COMMANDS,
  ];
}

/** Undefined where a file name is wanted. */
async function candidates(
  words: readonly string[],
  partial: string,
  commands: readonly Command[],
  context: Context,
) {
  const { command, path } = dispatch(words, commands);
  const flags = { ...GLOBAL_FLAGS, ...command?.flags };
  const typed = readTyped(words, flags);
  const session = new Session(
    context,
    new Printer(context),
    parseCommandLine(typed.globals, []).globals,
  );
  const open = () =>
    typed.snapshots.length > 0 ? session.snapshot(typed.snapshots) : session.server();
  const args = typed.positionals.slice(path.length);
  const request = { args, partial, session, open };

  const joined = !typed.open && partial.includes('=') ? flagNamed(partial, flags) : undefined;
  const [, flag] = typed.open ?? joined ?? [];
  if (flag) {
    const values = await namesFor(flag.completes ?? flag.choices ?? [], request);
    return values?.map((value) => (joined ? partial.replace(/=.*/, '=') : '') + value);
  }
  if (partial.startsWith('-')) {
    const shown = Object.entries(flags).filter(([, { hidden }]) => !hidden);
    return shown.map(([name, { describe }]) => `--${dashed(name)}\t${describe}`);
  }
  if (!command) return commandWords(typed.positionals, commands);
  return namesFor(command.completes ?? [], request);
}

export async function complete(
  argv: readonly string[],
  commands: readonly Command[],
  context: Context,
): Promise<string> {
  const partial = argv.at(-1) ?? '';
  const deadline = new AbortController();
  const cancelDeadline = context.clock.setTimer(TIME_LIMIT, () =>
    deadline.abort(new Interrupted()),
  );
  const late = new Promise<string[]>((resolve) =>
    deadline.signal.addEventListener('abort', () => resolve([])),
  );
  // Whatever goes wrong, a shell can do nothing with it but offer no candidates.
  const asked = candidates(argv.slice(0, -1), partial, commands, {
    ...context,
    signal: deadline.signal,
  }).catch((): string[] => []);
  const found = await Promise.race([asked, late]);
  cancelDeadline();
  const matching = (found ?? []).filter((each) =>
    each.toLowerCase().startsWith(partial.toLowerCase()),
  );
  return `${[...new Set(matching), found ? NO_FILES : FILES].join('\n')}\n`;
}
