import { AutoscalerController } from '../../autoscaler/controller/controller.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { flag } from '../../cli/flags.ts';
import { UsageError } from '../../base/errors.ts';
import { CONTROLLER_FLAGS, createRuntime } from '../shared/controller.ts';
import { selectorFlag } from '../shared/selection.ts';
import { algorithmFlag } from './shared.ts';

export const run = defineCommand({
  name: 'fhpa run',
  summary: 'Run the FederatedHPA controller',
  description: `Scale workloads by their FederatedHPAs. It reads pods and metrics through Karmada's
    cluster proxy, so it needs no metrics adapter and no member credentials.

    It stands back while Karmada's own autoscaler is on, and manages every namespace unless -n is given.`,
  usage: ['[options]'],
  examples: [{ about: "See where it would disagree with Karmada's", line: 'fhpa run --dry-run' }],
  flags: {
    algorithm: flag.withDefault('corrected', {
      ...algorithmFlag,
      describe: "Karmada's arithmetic, or the same with its defects fixed.",
    }),
    syncPeriod: flag.withDefault(
      '15s',
      flag.duration({ describe: 'How often each FederatedHPA is looked at.' }),
    ),
    selector: selectorFlag('Manage only the FederatedHPAs with these labels.'),
    ...CONTROLLER_FLAGS,
  },
  maxArgs: 0,

  async run(_args, flags, session) {
    const { algorithm, syncPeriod: period, selector = [] } = flags;
    if (period < 100) throw new UsageError('--sync-period must be at least 100ms');
    const { runtime, fleet } = await createRuntime(
      { name: 'kubectl-karmada-fhpa', workers: 128 },
      flags,
      session,
    );
    await new AutoscalerController(runtime, fleet, {
      algorithm,
      period,
      selector,
    }).run();
    return EXIT.success;
  },
});
