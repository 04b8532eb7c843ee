import yargs from 'yargs';
import { Failure, UsageError } from '../base/errors.ts';
import { didYouMean } from '../base/text.ts';
import type { Command } from './command.ts';
import { dashed, type Flags, type Values } from './flags.ts';
import { GLOBAL_FLAGS, type Globals } from './global-flags.ts';
import { spellings, spellOut, VALUE_MARK } from './spell-out.ts';

export interface CommandLine {
  /** Absent when the words name no command. */
  command?: Command;
  args: string[];
  flags: Values<Flags>;
  globals: Globals;
}

interface Words {
  positionals: string[];
  unknownFlags: string[];
  valuesOf: (name: string) => string[];
}

function split(argv: readonly string[], flags: Flags): Words {
  const asList = { type: 'string', array: true } as const;
  const parsed = yargs()
    .locale('en')
    .help(false)
    .version(false)
    .exitProcess(false)
    .parserConfiguration({
      'boolean-negation': false,
      'camel-case-expansion': false,
      'dot-notation': false,
      'greedy-arrays': false,
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'populate--': true,
      'unknown-options-as-args': true,
    })
    .options(Object.fromEntries(Object.keys(flags).map((key) => [dashed(key), asList])))
    .parseSync(spellOut(argv, flags));
  const texts = (value: unknown) => (Array.isArray(value) ? value.map(String) : []);
  const isFlag = (word: string) => /^-./.test(word);
  return {
    positionals: [...texts(parsed._).filter((word) => !isFlag(word)), ...texts(parsed['--'])],
    unknownFlags: texts(parsed._).filter(isFlag),
    valuesOf: (name) => texts(parsed[name]).map((value) => value.slice(VALUE_MARK.length)),
  };
}

function convert<F extends Flags>(flags: F, words: Words): Values<F> {
  const entries = Object.entries(flags).map(([key, flag]) => {
    try {
      return [key, flag.parse(words.valuesOf(dashed(key)))];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new UsageError(`invalid --${dashed(key)}: ${error.message}`, { hint: error.hint });
    }
  });
  return Object.fromEntries(entries) as Values<F>;
}

/** The first word that is neither a global flag nor its value, apart from `help`. */
export function commandWord(argv: readonly string[]): string | undefined {
  const [first] = argv;
  if (first !== 'help' && !first?.startsWith('-')) return first;
  return split(argv, GLOBAL_FLAGS).positionals.find((word) => word !== 'help');
}

export function findCommand(words: readonly string[], commands: readonly Command[]) {
  return commands.find(({ name }) => name.split(' ').every((word, index) => words[index] === word));
}

export function parseCommandLine(
  argv: readonly string[],
  commands: readonly Command[],
): CommandLine {
  // Only global flags can come before the command's name.
  const command =
    findCommand(argv, commands) ?? findCommand(split(argv, GLOBAL_FLAGS).positionals, commands);
  const flags = { ...GLOBAL_FLAGS, ...command?.flags };
  const words = split(argv, flags);
  const args = words.positionals.slice(command?.name.split(' ').length);
  const globals = convert(GLOBAL_FLAGS, words);
  if (globals.help || (!command && args.length > 0)) return { command, args, flags: {}, globals };

  const [unknown] = words.unknownFlags.map((word) => word.replace(/=[^]*/, ''));
  if (unknown !== undefined) {
    const longNames = [...spellings(flags).keys()].filter((name) => name.length > 3);
    throw new UsageError(`unknown flag: ${unknown}`, { hint: didYouMean(unknown, longNames) });
  }
  if (command && args.length > command.maxArgs) {
    throw new UsageError(`unexpected argument "${args[command.maxArgs]}"`);
  }
  return { command, args, flags: convert(command?.flags ?? {}, words), globals };
}
