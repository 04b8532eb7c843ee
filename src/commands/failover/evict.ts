import { Failure, UsageError } from '../../base/errors.ts';
import { defineCommand } from '../../cli/command.ts';
import { flag } from '../../cli/flags.ts';
import { cordon } from '../../failover/cordon.ts';
import { evictOperation } from '../../failover/operations/evict.ts';
import { PURGE_MODES, purgeModeNamed, type PurgeMode } from '../../failover/protocol/eviction.ts';
import { isBulk } from '../../karmada/fleet/selection.ts';
import { WAVE_FLAGS } from '../shared/move-flags.ts';
import {
  MODEL_FLAGS,
  SELECTION_FLAGS,
  selectionFrom,
  WORKLOADS_USAGE,
} from '../shared/selection.ts';
import { runOperation } from './run-operation.ts';

function toPurgeMode(name: string): PurgeMode {
  const mode = purgeModeNamed(name);
  if (mode) return mode;
  throw new Failure(`"${name}" is not one of ${PURGE_MODES.join(', ')}`);
}

const EVICT_FLAGS = {
  cluster: flag.string({
    placeholder: 'NAME',
    completes: 'clusters',
    describe: 'The member to leave. Required.',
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
  force: flag.boolean({
    describe: 'Evict even if scheduling would fail, is suspended, or cannot be previewed.',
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
  ...MODEL_FLAGS,
};

export const evict = defineCommand({
  name: 'failover evict',
  summary: 'Move workloads off a cluster, and keep them off',
  description: `Move workloads off a member, and keep them off until they are released.

    The old copy keeps running, with its dependencies, until its replacement is healthy. Its volume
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
    const { cluster, purgeMode: purge, gracePeriod, deleteData, force } = flags;
    const selection = selectionFrom(args, { ...flags, cluster: undefined });
    if (cluster === undefined) throw new UsageError('give the --cluster to leave');
    if (deleteData && isBulk(selection)) throw new UsageError('--delete-data goes only with names');

    const overrides = {
      purge,
      deleteData,
      gracePeriodSeconds: gracePeriod && Math.ceil(gracePeriod / 1000),
    };
    const prepare = async () => {
      await cordon((await session.karmada()).client, cluster, session.host.signal);
      session.printer.note(`${cluster} is cordoned, until \`karmadactl uncordon ${cluster}\`.`);
    };
    const command = {
      operation: evictOperation({ cluster, overrides, force, isBulk: isBulk(selection) }),
      verb: 'Evict',
      success: (workload: string) => `${workload} evicted from ${cluster}`,
      cluster,
      prepare: flags.cordon ? prepare : undefined,
    };
    return runOperation(command, selection, flags, session);
  },
});
