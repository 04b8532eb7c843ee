import { Failure, Interrupted } from '../base/errors.ts';
import { defineCommand, EXIT } from '../cli/command.ts';
import { allNamespacesFlag } from '../cli/common-flags.ts';
import { flag } from '../cli/flags.ts';
import { PROGRAM } from '../cli/help.ts';
import { parseCommandLine } from '../cli/parse.ts';
import { Session } from '../cli/session.ts';
import { line, toned } from '../terminal/lines.ts';
import { FAILOVER_COMMANDS } from './failover/index.ts';
import { rebalance } from './rebalance.ts';
import { openFleet } from './shared/fleet.ts';
import {
  checkNodesFlag,
  MODEL_FLAGS,
  longRunningModelOf,
  type SchedulerFlags,
} from './shared/model-flags.ts';

export const ui = defineCommand({
  name: 'ui',
  summary: 'Browse the fleet, and act on it',
  description: `Show workloads, clusters, autoscalers and rules on one live screen, with problems first.
    Enter opens a workload's status, and from there its pods, logs and manifests. Rebalance, evict,
    release and restore go through the same previews and confirmations as the commands.
    Press ? for the keys.`,
  usage: ['[options]'],
  examples: [
    { about: 'The whole fleet', line: 'ui -A' },
    { about: 'Try it on a file', line: 'ui -A --snapshot examples/fleet.yaml' },
  ],
  flags: {
    allNamespaces: allNamespacesFlag,
    readOnly: flag.boolean({ describe: 'Offer no actions.' }),
    checkNodes: checkNodesFlag,
    ...MODEL_FLAGS,
  },
  maxArgs: 0,

  async run(_args, flags, session) {
    const terminal = session.printer.terminal('stdout');
    if (!terminal?.input.isTTY || !session.context.stderr.isTTY) {
      throw new Failure('ui needs a terminal', {
        hint: 'in a pipe, use `status` or `why --all`',
      });
    }
    const isLive = flags.snapshot.length === 0;
    const fleet = await (isLive
      ? session.longRunningKarmada()
      : openFleet(session, flags.snapshot, { allNamespaces: flags.allNamespaces }));
    const { browse } = await import('../dashboard/browse.ts');
    const { karmadaVersion, estimator, featureGates, checkNodes } = flags;
    await browse(terminal, {
      fleet,
      model: await longRunningModelOf(fleet, flags),
      namespace: flags.allNamespaces ? undefined : fleet.namespace,
      isReadOnly: flags.readOnly || !isLive,
      run: (commandLines) =>
        runCommands(commandLines, { karmadaVersion, estimator, featureGates, checkNodes }, session),
    });
    return EXIT.success;
  },
});

/** The screen acts by running the commands themselves, with their previews and refusals. */
async function runCommands(
  commandLines: string[][],
  schedulerFlags: SchedulerFlags,
  { context, printer, globals }: Session,
): Promise<void> {
  for (const words of commandLines) {
    await printer.lines('stderr', [line(toned('strong', `$ ${PROGRAM} ${words.join(' ')}`))]);
    try {
      const {
        command,
        args,
        flags,
        globals: { namespace },
      } = parseCommandLine(words, [rebalance, ...FAILOVER_COMMANDS]);
      const own = new Session(context, printer, { ...globals, namespace });
      await command?.run(args, { ...flags, ...schedulerFlags }, own);
    } catch (error) {
      // Ctrl-C at a confirmation only declines it.
      if (error instanceof Interrupted && !context.signal.aborted) return;
      if (!(error instanceof Failure)) throw error;
      printer.failure(error);
    }
  }
}
