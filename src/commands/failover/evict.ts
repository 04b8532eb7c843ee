import { catchFailure, Failure, UsageError } from '../../base/errors.ts';
import { listed } from '../../base/text.ts';
import { defineCommand } from '../../cli/command.ts';
import { flag } from '../../cli/flags.ts';
import { isCordoned, setCordon } from '../../failover/cordon.ts';
import { evictOperation } from '../../failover/operations/evict.ts';
import { PURGE_MODES, purgeModeNamed, type PurgeMode } from '../../failover/protocol/eviction.ts';
import { listBindings } from '../../karmada/fleet/fleet.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { remainsLines } from '../../views/drain.ts';
import { checkNodesFlag, MODEL_FLAGS } from '../shared/model-flags.ts';
import { consentFrom, statelessOnlyFlag, WAVE_FLAGS } from '../shared/move-flags.ts';
import { SELECTION_FLAGS, selectionFrom, WORKLOADS_USAGE } from '../shared/selection.ts';
import { runOperation, type OperationCommand } from './run-operation.ts';

function toPurgeMode(name: string): PurgeMode {
  const mode = purgeModeNamed(name);
  if (mode) return mode;
  throw new Failure(`"${name}" is not one of ${PURGE_MODES.join(', ')}`);
}

const EVICT_FLAGS = {
  cluster: flag.list({
    placeholder: 'NAME',
    completes: 'clusters',
    describe: 'The member to leave. Required, and repeatable.',
  }),
  ...SELECTION_FLAGS,
  cordon: flag.boolean({ describe: 'First taint the member, so that nothing new is sent to it.' }),
  purgeMode: flag.custom(
    {
      placeholder: PURGE_MODES.join('|'),
      choices: PURGE_MODES,
      describe: "When the old copy goes. Default: the policy's mode, or Gracefully.",
    },
    toPurgeMode,
  ),
  gracePeriod: flag.duration({
    describe: "How long Gracefully waits for health. Default: the policy's period, or 10m.",
  }),
  statelessOnly: statelessOnlyFlag,
  force: flag.boolean({
    describe: 'Evict even with nowhere that can serve, and purge once the grace period ends.',
  }),
  deleteData: flag.boolean({
    describe: "Also delete the workload's volume claims from the member. Needs names.",
  }),
  ...WAVE_FLAGS,
  // Longer than the default grace period.
  timeout: flag.withDefault(
    '15m',
    flag.duration({ describe: 'The longest wait for one workload; 0 means no limit.' }),
  ),
  checkNodes: checkNodesFlag,
  ...MODEL_FLAGS,
};

export const evict = defineCommand({
  name: 'failover evict',
  summary: 'Move workloads off a cluster, and keep them off',
  description: `Move workloads off a member, and keep them off until they are released.

    The old copy keeps running, with its dependencies, until its replacement serves. Its volume
    claims stay until --delete-data is given. It needs no controller, and when it is run again it
    finishes what an interrupted run began.`,
  usage: [`${WORKLOADS_USAGE} --cluster NAME [options]`],
  examples: [
    {
      about: 'Preview a drain from a file',
      line: 'failover evict --all -A --cluster member3 --snapshot examples/fleet.yaml',
    },
    {
      about: 'Move one Deployment',
      line: 'failover evict deployment web -n shop --cluster member1',
    },
    { about: 'Drain a member', line: 'failover evict --all -A --cluster member1 --cordon' },
  ],
  flags: EVICT_FLAGS,
  maxArgs: Infinity,
  completes: 'workloads',

  run(args, flags, session) {
    const { printer, host } = session;
    const { purgeMode: purge, gracePeriod, deleteData } = flags;
    const clusters = [...new Set(flags.cluster)];
    const selection = selectionFrom(args, { ...flags, cluster: undefined });
    if (clusters.length === 0) throw new UsageError('give the --cluster to leave');
    const consent = consentFrom(flags, selection);

    const overrides = {
      purge,
      deleteData,
      gracePeriodSeconds: gracePeriod && Math.ceil(gracePeriod / 1000),
    };
    const cordon = async () => {
      const { client } = await session.karmada();
      for (const cluster of clusters) {
        await setCordon(client, cluster, true, host.signal);
        printer.note(
          `${cluster} is cordoned, until \`failover restore --cluster ${cluster} --uncordon\`.`,
        );
      }
    };
    const question = (clusterState: ClusterState | undefined) => {
      const open = clusters.filter((cluster) => !isCordoned(clusterState, cluster));
      return open.length > 0 ? `Cordon ${listed(open)}?` : undefined;
    };
    const reportRemains = async (fleet: LiveFleet) => {
      const namespace = selection.allNamespaces ? undefined : fleet.namespace;
      const bindings = await catchFailure(listBindings(fleet, namespace));
      if (bindings instanceof Failure) {
        return printer.warn(`what remains is unknown: ${bindings.message}`);
      }
      await printer.lines(
        'stderr',
        clusters.flatMap((cluster) => remainsLines(bindings.objects, cluster, namespace)),
      );
    };
    const command: OperationCommand = {
      operation: evictOperation({ clusters, overrides, consent }),
      verb: 'Evict',
      success: (workload) => `${workload} evicted from ${listed(clusters)}`,
      clusters,
      prepare: flags.cordon ? { run: cordon, question } : undefined,
      ...(consent.isBulk && {
        notes: (clusterState) =>
          clusters.flatMap((each) => cordonNote(each, clusterState, flags.cordon)),
        report: reportRemains,
      }),
    };
    return runOperation(command, selection, flags, session);
  },
});

function cordonNote(
  cluster: string,
  clusterState: ClusterState | undefined,
  cordons: boolean,
): string[] {
  if (isCordoned(clusterState, cluster)) return [];
  if (cordons) return [`--cordon taints ${cluster} first, so that nothing new is sent to it`];
  return [`new workloads can still be sent to ${cluster}; --cordon prevents that`];
}
