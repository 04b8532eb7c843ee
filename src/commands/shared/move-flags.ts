// The flags of every command that moves workloads.
import { UsageError } from '../../base/errors.ts';
import { dryRunFlag, outputFlag, yesFlag } from '../../cli/common-flags.ts';
import { flag, type Values } from '../../cli/flags.ts';
import { isBulk, type Selection } from '../../karmada/fleet/selection.ts';
import type { Consent } from '../../moves/plan.ts';
import { DEFAULT_BATCH, type WaveLimits } from '../../moves/waves.ts';

export const MOVE_FLAGS = {
  yes: yesFlag,
  dryRun: dryRunFlag,
  timeout: flag.withDefault(
    '5m',
    flag.duration({
      describe: 'The longest wait for the scheduler, or for health; 0 means no limit.',
    }),
  ),
  output: outputFlag,
};

export const WAVE_FLAGS = {
  ...MOVE_FLAGS,
  batch: flag.integer(
    {
      describe: `Workloads a wave. Default: ${DEFAULT_BATCH}, but one at a time for those placed by free room.`,
    },
    1,
  ),
  maxMoves: flag.integer({ describe: 'Replicas that may move in one wave.' }, 1),
  keepGoing: flag.boolean({ describe: 'Go on to the next wave after a failure.' }),
};

/** For changes that start nothing new, and so need no waves. */
export const ALL_AT_ONCE = { batch: Infinity, maxMoves: undefined, keepGoing: true };

export type WaveFlags = Values<typeof WAVE_FLAGS>;

export function waveLimits({ batch, maxMoves = Infinity }: WaveFlags): WaveLimits {
  return { batch: batch ?? DEFAULT_BATCH, maxMoves, isolatesByRoom: batch === undefined };
}

export const statelessOnlyFlag = flag.boolean({
  describe: 'Leave out, and list, workloads with data and running Jobs.',
});

interface ConsentFlags {
  force: boolean;
  deleteData: boolean;
  statelessOnly?: boolean;
}

export function consentFrom(
  { force, deleteData, statelessOnly }: ConsentFlags,
  selection: Selection,
): Consent {
  if (deleteData && isBulk(selection)) throw new UsageError('--delete-data goes only with names');
  return { force, deleteData, statelessOnly, isBulk: isBulk(selection) };
}
