import { UsageError } from '../../base/errors.ts';
import { defineCommand } from '../../cli/command.ts';
import { flag } from '../../cli/flags.ts';
import { isCordoned, setCordon } from '../../failover/cordon.ts';
import { restoreOperation } from '../../failover/operations/restore.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { checkNodesFlag, MODEL_FLAGS } from '../shared/model-flags.ts';
import { consentFrom, statelessOnlyFlag, WAVE_FLAGS } from '../shared/move-flags.ts';
import { SELECTION_FLAGS, selectionFrom } from '../shared/selection.ts';
import { runOperation } from './run-operation.ts';

export const restore = defineCommand({
  name: 'failover restore',
  summary: 'Return what was evicted from a cluster, with no dip',
  description: `Undo a drain: release a member, and return what was evicted from it.

    Each workload goes back to the placement that it had, if the policy still allows that and there
    is room, and otherwise by a fresh scheduling. The new replicas start first, and if they do not
    serve within --timeout, the move goes back. Without names it takes every evicted workload.`,
  usage: ['[TYPE NAME... | TYPE/NAME... | -l SELECTOR] --cluster NAME [options]'],
  examples: [
    { about: 'Undo a drain', line: 'failover restore -A --cluster member1 --uncordon' },
    {
      about: 'Return one StatefulSet',
      line: 'failover restore statefulset db -n shop --cluster member1',
    },
  ],
  flags: {
    cluster: flag.string({
      placeholder: 'NAME',
      completes: 'clusters',
      describe: 'The member to return to. Required.',
    }),
    ...SELECTION_FLAGS,
    uncordon: flag.boolean({ describe: "First lift the member's cordon." }),
    statelessOnly: statelessOnlyFlag,
    force: flag.boolean({
      describe:
        'Go ahead even with no preview, a member that cannot serve, or work that has finished.',
    }),
    deleteData: flag.boolean({
      describe: 'Also delete its volume claims from the members that it leaves. Needs names.',
    }),
    ...WAVE_FLAGS,
    checkNodes: checkNodesFlag,
    ...MODEL_FLAGS,
  },
  maxArgs: Infinity,
  completes: 'workloads',

  run(args, flags, session) {
    const { cluster, uncordon: uncordons, timeout } = flags;
    const selection = selectionFrom(
      args,
      { ...flags, cluster: undefined },
      { defaultsToAll: true },
    );
    if (cluster === undefined) throw new UsageError('give the --cluster to return to');
    const consent = consentFrom(flags, selection);
    const uncordon = async () => {
      const { client } = await session.karmada();
      const wasCordoned = await setCordon(client, cluster, false, session.host.signal);
      if (wasCordoned) session.printer.note(`${cluster} is no longer cordoned.`);
    };
    const question = (clusterState: ClusterState | undefined) =>
      !clusterState || isCordoned(clusterState, cluster) ? `Uncordon ${cluster}?` : undefined;
    const command = {
      operation: restoreOperation({ cluster, consent, uncordons, timeout }),
      verb: 'Restore',
      success: (workload: string) => `${workload} restored`,
      clusters: [cluster],
      prepare: uncordons ? { run: uncordon, question } : undefined,
    };
    return runOperation(command, selection, flags, session);
  },
});
