import { EXIT, type Command } from './cli/command.ts';
import type { Context } from './cli/context.ts';
import { handOver, KARMADACTL_COMMANDS } from './cli/hand-over.ts';
import { commandHelp, overviewHelp, PROGRAM } from './cli/help.ts';
import { commandWord, findCommand, parseCommandLine } from './cli/parse.ts';
import { Printer } from './cli/printer.ts';
import { Session } from './cli/session.ts';
import { COMMANDS } from './commands/index.ts';
import { Failure, Interrupted, messageOf, UsageError } from './base/errors.ts';
import { didYouMean } from './base/text.ts';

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
  if (argv[0] === '__complete') {
    const { complete } = await import('./cli/completion/complete.ts');
    printer.text('stdout', await complete(argv.slice(1), COMMANDS, context));
    return EXIT.success;
  }
  const word = commandWord(argv);
  const foreign = KARMADACTL_COMMANDS.find((name) => name === word);
  if (foreign) return handOver(foreign, argv, context);

  const words = argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv;
  const { command, args, flags, globals } = parseCommandLine(words, COMMANDS);
  if (!command) return describeCommands(args, printer);
  if (globals.help) {
    printer.text('stdout', commandHelp(command));
    return EXIT.success;
  }
  const code = await command.run(args, flags, new Session(context, printer, globals));
  return globals.warningsAsErrors && printer.hasWarned ? EXIT.failure : code;
}

/** For words that name no command: nothing at all, a group, or a mistake. */
function describeCommands([first, second]: string[], printer: Printer): number {
  const group = COMMANDS.filter(({ name }) => name.startsWith(`${first} `));
  const [unknown, parent] = group.length > 0 ? [second, `${PROGRAM} ${first}`] : [first, PROGRAM];
  const candidates = group.length > 0 ? group : COMMANDS;
  if (unknown !== undefined) {
    const names = candidates.flatMap(({ name }) => name.split(' ')[group.length > 0 ? 1 : 0] ?? []);
    const hint =
      didYouMean(unknown, group.length > 0 ? names : [...names, ...KARMADACTL_COMMANDS]) ??
      `see "${parent} --help"`;
    throw new UsageError(`unknown command "${unknown}" for "${parent}"`, { hint });
  }
  printer.text('stdout', overviewHelp(candidates));
  return EXIT.success;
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
