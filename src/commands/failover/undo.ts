import { defineCommand } from '../../cli/command.ts';
import { flag } from '../../cli/flags.ts';
import { undoOperation } from '../../failover/operations/undo.ts';
import { SCHEDULER_FLAGS } from '../shared/model-flags.ts';
import { ALL_AT_ONCE, MOVE_FLAGS, consentFrom } from '../shared/move-flags.ts';
import { SELECTION_FLAGS, selectionFrom, WORKLOADS_USAGE } from '../shared/selection.ts';
import { runOperation } from './run-operation.ts';

export const undo = defineCommand({
  name: 'failover undo',
  summary: 'Put back an eviction whose old copy still runs',
  description: `Put back a workload whose old copy still runs, without restarting that copy. The
    replacement is removed once what goes back serves, but its volume claims are kept.`,
  usage: [`${WORKLOADS_USAGE} [options]`],
  examples: [{ about: 'Undo the latest eviction', line: 'failover undo deployment web -n shop' }],
  flags: {
    ...SELECTION_FLAGS,
    cluster: flag.string({
      placeholder: 'NAME',
      completes: 'clusters',
      describe: 'The member to go back to. Default: the one left last.',
    }),
    force: flag.boolean({ describe: 'Go back at once, even to a copy that does not serve.' }),
    deleteData: flag.boolean({
      describe: "Also delete the replacement's volume claims. Needs names.",
    }),
    ...MOVE_FLAGS,
    ...SCHEDULER_FLAGS,
  },
  maxArgs: Infinity,
  completes: 'workloads',

  run(args, flags, session) {
    const selection = selectionFrom(args, { ...flags, cluster: undefined });
    const success = (workload: string) => `${workload} put back`;
    const command = {
      operation: undoOperation(flags.cluster, consentFrom(flags, selection), flags.timeout),
      verb: 'Put back',
      success,
      clusters: flags.cluster === undefined ? [] : [flags.cluster],
    };
    return runOperation(command, selection, { ...flags, ...ALL_AT_ONCE, snapshot: [] }, session);
  },
});
