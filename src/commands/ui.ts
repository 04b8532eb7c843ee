import { defineCommand, EXIT } from '../cli/command.ts';
import { allNamespacesFlag } from '../cli/common-flags.ts';
import { flag } from '../cli/flags.ts';
import { Failure } from '../base/errors.ts';
import { MODEL_FLAGS, karmadaVersionOf } from './shared/selection.ts';

export const ui = defineCommand({
  name: 'ui',
  summary: 'Browse the fleet, and act on it',
  description: `Show workloads, clusters, autoscalers and rules on one live screen, with problems first.
    Rebalance, evict and release go through the same previews and confirmations as the commands.
    Press ? for the keys.`,
  usage: ['[options]'],
  examples: [
    { about: 'The whole fleet', line: 'ui -A' },
    { about: 'Try it on a file', line: 'ui -A --snapshot examples/fleet.yaml' },
  ],
  flags: {
    allNamespaces: allNamespacesFlag,
    readOnly: flag.boolean({ describe: 'Offer no actions.' }),
    ...MODEL_FLAGS,
  },
  maxArgs: 0,

  async run(_args, flags, session) {
    const terminal = session.printer.terminal('stdout');
    if (!terminal?.input.isTTY || !session.context.stderr.isTTY) {
      throw new Failure('ui needs a terminal', {
        hint: 'in a pipe, use `why --all` or `failover status`',
      });
    }
    const fleet = await session.fleet(flags.snapshot);
    const { browse } = await import('../dashboard/browse.ts');
    await browse(session, terminal, {
      fleet,
      karmadaVersion: await karmadaVersionOf(fleet, flags),
      namespace: flags.allNamespaces ? undefined : fleet.namespace,
      isReadOnly: flags.readOnly || flags.snapshot.length > 0,
      versionFlag: flags.karmadaVersion
        ? [`--karmada-version=1.${flags.karmadaVersion.minor}`]
        : [],
    });
    return EXIT.success;
  },
});
