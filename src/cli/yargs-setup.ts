// Configures yargs to read words as kubectl does, and to print nothing and never exit.
import yargs, { type Argv } from 'yargs';
import type { NamedFlag } from './flags.ts';

const CONFIGURATION = {
  'boolean-negation': false,
  'camel-case-expansion': false,
  'dot-notation': false,
  'nargs-eats-options': true,
  'parse-numbers': false,
  'parse-positional-numbers': false,
  'short-option-groups': false,
};

/** Declaring options is most of yargs's time, so pass only the flags that the line uses. */
export function createParser(flags: Iterable<NamedFlag>): Argv {
  const parser = yargs()
    .locale('en')
    .help(false)
    .version(false)
    .exitProcess(false)
    .parserConfiguration(CONFIGURATION);
  for (const { name, flag } of flags) {
    const alias = [flag.short ?? [], flag.aliases ?? []].flat().filter((other) => other !== name);
    // Each is a string here, because yargs would read `--yes=1` as false and `--v=x` as NaN.
    parser.option(name, { type: 'string', nargs: 1, alias });
  }
  return parser;
}

/** yargs gives nothing, a string, or a list for a flag that is repeated. */
export function asList(value: unknown): string[] {
  return [value ?? []].flat().map(String);
}
