import { EXIT, type Command } from './cli/command.ts';
import type { Context } from './cli/context.ts';
import { commandHelp, overviewHelp, PROGRAM } from './cli/help.ts';
import { findCommand, parseCommandLine } from './cli/parse.ts';
import { Printer } from './cli/printer.ts';
import { Session } from './cli/session.ts';
import { COMMANDS } from './commands/index.ts';
import { Failure, Interrupted, messageOf, UsageError } from './errors.ts';
import { didYouMean } from './text.ts';

export async function main(argv: readonly string[], context: Context): Promise<number> {
  const printer = new Printer(context);
  try {
    return await run(argv, context, printer);
  } catch (error) {
    if (error instanceof Interrupted) {
      printer.note(error.message ? `interrupted; ${error.message}` : 'interrupted');
      return EXIT.interrupted;
    }
    printer.failure(explain(error, findCommand(argv, COMMANDS)));
    if (context.env.KUBECTL_KARMADA_DEBUG && error instanceof Error) {
      printer.text('stderr', `${error.stack}\n`);
    }
    return EXIT.failure;
  }
}

async function run(argv: readonly string[], context: Context, printer: Printer): Promise<number> {
  const words = argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv;
  const { command, args, flags, globals } = parseCommandLine(words, COMMANDS);
  const [unknown] = command ? [] : args;
  if (unknown !== undefined) {
    const hint = didYouMean(
      unknown,
      COMMANDS.map(({ name }) => name),
    );
    throw new UsageError(`unknown command "${unknown}" for "${PROGRAM}"`, { hint });
  }
  if (!command || globals.help) {
    printer.text('stdout', command ? commandHelp(command) : overviewHelp(COMMANDS));
    return EXIT.success;
  }
  const code = await command.run(args, flags, new Session(context, printer, globals));
  return globals.warningsAsErrors && printer.hasWarned ? EXIT.failure : code;
}

function explain(error: unknown, command: Command | undefined): Failure {
  if (error instanceof UsageError && error.hint === undefined) {
    const help = [PROGRAM, command?.name, '--help'].filter(Boolean).join(' ');
    return new Failure(error.message, { hint: `see "${help}"` });
  }
  if (error instanceof Failure) return error;
  return new Failure(`internal error: ${messageOf(error)}`, {
    hint: 'this is a bug; KUBECTL_KARMADA_DEBUG=1 prints the details for a report',
  });
}
