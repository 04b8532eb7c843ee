import { defineCommand, EXIT } from '../../cli/command.ts';
import { flag } from '../../cli/flags.ts';
import { FailoverController } from '../../failover/controller/controller.ts';
import { CONTROLLER_NAME } from '../../failover/controller/presence.ts';
import { CONTROLLER_FLAGS, createRuntime } from '../shared/controller.ts';
import { SCHEDULER_FLAGS, longRunningModelOf } from '../shared/model-flags.ts';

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
      flag.integer({ describe: 'The most evictions and restores in a minute.' }, 1),
    ),
    releaseAfter: flag.duration({
      describe: 'Lift a quarantine at this age. By default it lasts until it is released.',
    }),
    restoreAfter: flag.duration({
      describe: 'Restore workloads without data to a member that has been Ready this long.',
    }),
    restoreTimeout: flag.withDefault(
      '5m',
      flag.duration({ describe: 'A restore goes back unless it serves within this time.' }),
    ),
    ...CONTROLLER_FLAGS,
    ...SCHEDULER_FLAGS,
  },
  maxArgs: 0,

  async run(_args, flags, session) {
    const { runtime, fleet } = await createRuntime(
      { name: CONTROLLER_NAME, workers: 16 },
      flags,
      session,
    );
    const model = await longRunningModelOf(fleet, flags);
    const releaseAfter = flags.releaseAfter || undefined;
    await new FailoverController(runtime, fleet, {
      model,
      maxEvictions: flags.maxEvictions,
      releaseAfter,
      restore: flags.restoreAfter
        ? { after: flags.restoreAfter, timeout: flags.restoreTimeout }
        : undefined,
    }).run();
    return EXIT.success;
  },
});
