// Runs one command line, and turns whatever goes wrong into a message and an exit code.
import { Failure, Interrupted, messageOf, UsageError } from './base/errors.ts';
import { EXIT, type Command } from './cli/command.ts';
import type { Context } from './cli/context.ts';
import { commandsUnder, dispatch } from './cli/dispatch.ts';
import { handOver, KARMADACTL_COMMANDS } from './cli/hand-over.ts';
import { commandHelp, overviewHelp, PROGRAM } from './cli/help.ts';
import { parseCommandLine } from './cli/parse.ts';
import { Printer } from './cli/printer.ts';
import { Session } from './cli/session.ts';
import { COMMANDS } from './commands/index.ts';

export async function main(argv: readonly string[], context: Context): Promise<number> {
  const printer = new Printer(context);
  try {
    return await run(argv, context, printer);
  } catch (error) {
    if (error instanceof Interrupted) {
      printer.note(error.message ? `interrupted; ${error.message}` : 'interrupted');
      return EXIT.interrupted;
    }
    printer.failure(asFailure(error, dispatch(argv, COMMANDS).command));
    if (context.env.KUBECTL_KARMADA_DEBUG && error instanceof Error) {
      printer.text('stderr', `${error.stack}\n`);
    }
    return EXIT.failure;
  }
}

async function run(argv: readonly string[], context: Context, printer: Printer): Promise<number> {
  if (argv[0] === '__complete') {
    const { complete } = await import('./cli/completion/complete.ts');
    printer.text('stdout', await complete(argv.slice(1), COMMANDS, context));
    return EXIT.success;
  }
  const words = argv[0] === 'help' ? ['--help', ...argv.slice(1)] : argv;
  const route = dispatch(words, COMMANDS);
  const name = [...route.path, ...route.rest].find((word) => word !== 'help');
  if (name && KARMADACTL_COMMANDS.includes(name)) return handOver(name, argv, context);

  const { command, args, flags, globals } = parseCommandLine(words, COMMANDS, route, context.env);
  if (!command || globals.help) {
    const help = command ? commandHelp(command) : overviewHelp(commandsUnder(route.path, COMMANDS));
    printer.text('stdout', help);
    return EXIT.success;
  }
  const code = await command.run(args, flags, new Session(context, printer, globals));
  return globals.warningsAsErrors && printer.hasWarned ? EXIT.failure : code;
}

function asFailure(error: unknown, command: Command | undefined): Failure {
  if (error instanceof UsageError && error.hint === undefined) {
    const help = [PROGRAM, command?.name, '--help'].filter(Boolean).join(' ');
    return new Failure(error.message, { hint: `see "${help}"` });
  }
  if (error instanceof Failure) return error;
  return new Failure(`internal error: ${messageOf(error)}`, {
    hint: 'this is a bug; KUBECTL_KARMADA_DEBUG=1 prints the details for a report',
  });
}
