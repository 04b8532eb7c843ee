import { defineCommand, EXIT } from '../../cli/command.ts';
import { flag } from '../../cli/flags.ts';
import { FailoverController } from '../../failover/controller/controller.ts';
import { CONTROLLER_FLAGS, createRuntime } from '../shared/controller.ts';
import { MODEL_FLAGS, karmadaVersionOf } from '../shared/selection.ts';

export const run = defineCommand({
  name: 'failover run',
  summary: 'Run the failover controller',
  description: `Evict a workload that has been unhealthy in a cluster for its policy's
    tolerationSeconds, and keep it from going back.

    It replaces Karmada's own application failover, and manages every namespace unless -n is given.`,
  usage: ['[options]'],
  examples: [{ about: 'See what it would do', line: 'failover run --dry-run' }],
  flags: {
    maxEvictions: flag.withDefault(
      '10',
      flag.integer({ describe: 'The most evictions in a minute.' }, 1),
    ),
    releaseAfter: flag.duration({
      describe: 'Lift a quarantine at this age. By default it lasts until it is released.',
    }),
    ...CONTROLLER_FLAGS,
    karmadaVersion: MODEL_FLAGS.karmadaVersion,
  },
  maxArgs: 0,

  async run(_args, flags, session) {
    const { runtime, fleet } = await createRuntime(
      { name: 'kubectl-karmada-failover', workers: 16 },
      flags,
      session,
    );
    const karmadaVersion = await karmadaVersionOf(fleet, flags);
    const releaseAfter = flags.releaseAfter || undefined;
    await new FailoverController(runtime, fleet, {
      karmadaVersion,
      maxEvictions: flags.maxEvictions,
      releaseAfter,
    }).run();
    return EXIT.success;
  },
});
