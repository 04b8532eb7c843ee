// How a command is declared, and the exit codes.
import type { Completion, Flags, Values } from './flags.ts';
import type { Session } from './session.ts';

export const EXIT = { success: 0, failure: 1, finding: 2, interrupted: 130 } as const;

export interface Example {
  about: string;
  /** What follows `kubectl karmada`. */
  line: string;
}

/** A command as data. Parsing and help are derived from it. */
export interface Command<F extends Flags = Flags> {
  /** One word, or a group and a word. */
  name: string;
  summary: string;
  /** The heading that help lists it under. The list of all commands sets it. */
  job?: string;
  description: string;
  /** What follows the name. */
  usage: string[];
  examples: Example[];
  flags: F;
  /** The most arguments that it takes. */
  maxArgs: number;
  /** What a shell offers for its arguments. */
  completes?: Completion;
  run(args: string[], flags: Values<F>, session: Session): Promise<number>;
}

export function defineCommand<F extends Flags>(command: Command<F>): Command {
  return command;
}
