import { defineCommand } from '../../cli/command.ts';
import { flag } from '../../cli/flags.ts';
import { releaseOperation } from '../../failover/operations/release.ts';
import { MODEL_FLAGS } from '../shared/model-flags.ts';
import { ALL_AT_ONCE, MOVE_FLAGS, consentFrom } from '../shared/move-flags.ts';
import { SELECTION_FLAGS, selectionFrom, WORKLOADS_USAGE } from '../shared/selection.ts';
import { runOperation } from './run-operation.ts';

export const release = defineCommand({
  name: 'failover release',
  summary: 'Lift quarantines',
  description: `Lift quarantines, after showing what returns at once and what needs a rebalance.
    It also settles a move that is past its deadline, and deletes no data without --delete-data.
    With --all -A it is the step that uninstalls failover.`,
  usage: [`${WORKLOADS_USAGE} [options]`],
  examples: [
    { about: 'A member has been repaired', line: 'failover release --all -A --cluster member1' },
  ],
  flags: {
    ...SELECTION_FLAGS,
    cluster: flag.string({
      placeholder: 'NAME',
      completes: 'clusters',
      describe: 'Only the quarantines of this member.',
    }),
    force: flag.boolean({
      describe:
        'Release even an unfinished eviction, deleting its old copy, and settle open moves now.',
    }),
    deleteData: flag.boolean({
      describe: 'Also delete the volume claims that are kept. Needs names.',
    }),
    ...MOVE_FLAGS,
    ...MODEL_FLAGS,
  },
  maxArgs: Infinity,
  completes: 'workloads',

  run(args, flags, session) {
    const selection = selectionFrom(args, { ...flags, cluster: undefined });
    const success = (workload: string) => `${workload} released`;
    const command = {
      operation: releaseOperation(flags.cluster, consentFrom(flags, selection)),
      verb: 'Release',
      success,
      clusters: flags.cluster === undefined ? [] : [flags.cluster],
    };
    return runOperation(command, selection, { ...flags, ...ALL_AT_ONCE }, session);
  },
});
