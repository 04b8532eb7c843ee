// Parses a command line strictly, and words what is wrong with it as kubectl does.
import type { Arguments } from 'yargs';
import { Failure, UsageError } from '../base/errors.ts';
import { didYouMean } from '../base/text.ts';
import type { Environment } from '../kube/host.ts';
import type { Command } from './command.ts';
import { dispatch, namesAfter, type CommandRoute } from './dispatch.ts';
import { dashed, spellings, type Flags, type Values } from './flags.ts';
import { GLOBAL_FLAGS, type Globals } from './global-flags.ts';
import { KARMADACTL_COMMANDS } from './hand-over.ts';
import { PROGRAM } from './help.ts';
import { rewriteForYargs, undeclaredFlag } from './kubectl-syntax.ts';
import { asList, createParser } from './yargs-setup.ts';

export interface CommandLine {
  /** Absent when the words name only a group, or nothing. */
  command?: Command;
  args: string[];
  flags: Values<Flags>;
  globals: Globals;
}

function convert<F extends Flags>(flags: F, parsed: Arguments, env: Environment): Values<F> {
  const entries = Object.entries(flags).map(([key, flag]) => {
    const name = dashed(key);
    const given = asList(parsed[name]);
    const inherited = given.length === 0 && flag.variable && env[flag.variable]?.trim();
    try {
      return [key, flag.parse(inherited ? [inherited] : given)];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const source = inherited ? flag.variable : `--${name}`;
      throw new UsageError(`invalid ${source}: ${error.message}`, { hint: error.hint });
    }
  });
  return Object.fromEntries(entries) as Values<F>;
}

function unknownCommand(
  word: string,
  { path }: CommandRoute,
  commands: readonly Command[],
): UsageError {
  const parent = [PROGRAM, ...path].join(' ');
  const names = [...namesAfter(path, commands), ...(path.length > 0 ? [] : KARMADACTL_COMMANDS)];
  const hint = didYouMean(word, names) ?? `see "${parent} --help"`;
  return new UsageError(`unknown command "${word}" for "${parent}"`, { hint });
}

function unknownFlag(spelling: string, flags: Flags): UsageError {
  const longNames = [...spellings(flags).keys()].filter((name) => name.length > 3);
  return new UsageError(`unknown flag: ${spelling}`, { hint: didYouMean(spelling, longNames) });
}

/** A caller that has already dispatched the words passes their route. */
export function parseCommandLine(
  typed: readonly string[],
  commands: readonly Command[],
  route = dispatch(typed, commands),
  env: Environment = {},
): CommandLine {
  const { path, command } = route;
  const flags = { ...GLOBAL_FLAGS, ...command?.flags };
  const maxArgs = command?.maxArgs ?? 0;
  const { words, used } = rewriteForYargs(typed, flags);
  let isRefused = false;
  const parsed = createParser(used)
    .strictOptions()
    .demandCommand(0, path.length + maxArgs)
    .fail((_message, syntaxError) => {
      // The only error of syntax is a value that is missing, which can happen only at the end.
      if (syntaxError) throw new UsageError(`flag needs an argument: ${words.at(-1)}`);
      isRefused = true;
    })
    .parseSync(words);
  const args = asList(parsed._).slice(path.length);
  const globals = convert(GLOBAL_FLAGS, parsed, env);

  // yargs says why only in prose, so the cause is looked up in what it parsed.
  if (isRefused) {
    const surplus = args[maxArgs];
    if (!command && surplus !== undefined) throw unknownCommand(surplus, route, commands);
    if (!globals.help) {
      const [unknown] = Object.keys(parsed).flatMap((key) => undeclaredFlag(key) ?? []);
      if (unknown !== undefined) throw unknownFlag(unknown, flags);
      throw new UsageError(`unexpected argument "${surplus}"`);
    }
  }
  const own = command && !globals.help ? convert(command.flags, parsed, env) : {};
  return { command, args, flags: own, globals };
}
