// Finds the command, or the group of commands, that a command line names.
import type { Argv } from 'yargs';
import type { Command } from './command.ts';
import { GLOBAL_FLAGS } from './global-flags.ts';
import { rewriteForYargs } from './kubectl-syntax.ts';
import { asList, createParser } from './yargs-setup.ts';

export interface CommandRoute {
  /** The words that named a group or a command, as in `failover evict`. */
  path: string[];
  /** Absent when the path is empty, or names only a group. */
  command?: Command;
  /** The other words that are neither flags nor the values of global ones. */
  rest: string[];
}

/** With an empty path, all of them. */
export function commandsUnder(path: readonly string[], commands: readonly Command[]): Command[] {
  return commands.filter(({ name }) =>
    path.every((word, index) => name.split(' ')[index] === word),
  );
}

/** The names of the groups and commands that may follow the path. */
export function namesAfter(path: readonly string[], commands: readonly Command[]): string[] {
  const names = commandsUnder(path, commands).map(({ name }) => name.split(' ')[path.length]);
  return [...new Set(names.filter((name) => name !== undefined))];
}

/**
 * It refuses nothing, and knows only the global flags: how a command's own flags are written, and
 * so where their values end, depends on the command.
 */
export function dispatch(typed: readonly string[], commands: readonly Command[]): CommandRoute {
  const { words, used } = rewriteForYargs(typed, GLOBAL_FLAGS);
  const path: string[] = [];

  function declareCommands(parser: Argv): Argv {
    for (const name of namesAfter(path, commands).filter((each) => words.includes(each))) {
      parser.command(name, false, (inner) => {
        path.push(name);
        declareCommands(inner);
        // This ends no process. It keeps yargs from running a handler and laying out its own help.
        inner.exit(0, new Error());
      });
    }
    return parser;
  }

  const parser = declareCommands(createParser(used)).fail(() => {});
  const rest = asList(parser.parseSync(words)._).slice(path.length);
  return { path, command: commands.find(({ name }) => name === path.join(' ')), rest };
}
