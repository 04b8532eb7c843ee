import { Failure, Interrupted } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import { EXIT } from '../../cli/command.ts';
import { dryRunFlag, outputFlag, yesFlag } from '../../cli/common-flags.ts';
import { flag, type Values } from '../../cli/flags.ts';
import { canAsk, openProgress, requireChoice } from '../../cli/interaction.ts';
import type { Session } from '../../cli/session.ts';
import { describeWorkloadOf, keyOf, type Binding } from '../../karmada/api/binding.ts';
import { describePlacement, isSamePlacement } from '../../karmada/api/targets.ts';
import type { Client } from '../../kube/api/client.ts';
import { isRunnable, itemOf, type Move } from '../../moves/move.ts';
import { WaveRun, type Action, type Outcome } from '../../moves/wave-run.ts';
import { DEFAULT_BATCH, type WaveLimits } from '../../moves/waves.ts';
import { failureLines } from '../../terminal/failure.ts';
import { line, toned, type Line } from '../../terminal/lines.ts';
import { moveView, previewLines } from '../../views/preview.ts';

export const CHANGE_FLAGS = {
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
  ...CHANGE_FLAGS,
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

export async function printPlan(
  moves: Move[],
  flags: WaveFlags,
  { printer }: Session,
): Promise<void> {
  if (flags.output) printer.items(flags.output, moves.map(itemOf));
  else {
    await printer.lines('stdout', previewLines(moves, waveLimits(flags), { showsRefusals: true }));
  }
}

/** Shows the preview and the refusals, and gives the moves that the user agrees to. */
export async function confirmMoves(
  verb: string,
  moves: Move[],
  isBulk: boolean,
  flags: WaveFlags,
  session: Session,
) {
  const { printer } = session;
  await printer.lines('stderr', previewLines(moves, waveLimits(flags)));
  for (const { refusal } of moves) if (refusal) printer.failure(refusal);
  const runnable = moves.filter(isRunnable);
  if (flags.yes || runnable.length === 0) return runnable;
  if (canAsk(session)) {
    const ticked = await requireChoice(session, verb, runnable.map(moveView));
    return runnable.filter((_, position) => ticked.has(position));
  }
  if (isBulk) throw new Failure('off a terminal, -l and --all need --yes; nothing was changed');
  return runnable;
}

function outcomeLines({ move, result, actual, failure }: Outcome): Line[] {
  const workload = describeWorkloadOf(move.binding);
  if (failure) return failureLines(failure);
  if (result === 'skipped') return [line(`${workload} is skipped after all: ${move.skipped}`)];
  if (result !== 'done') return [];
  const before = describePlacement(move.before);
  if (!actual) return [line(`${workload}: ${before} -> not waited for`)];
  const change = `${workload}: ${before} -> ${describePlacement(actual)}`;
  if (isSamePlacement(actual, move.after)) return [line(change, toned('good', ' (as predicted)'))];
  return [
    line(change, toned('warn', ` (differs from the prediction: ${describePlacement(move.after)})`)),
  ];
}

export interface Execution {
  action: Action;
  client: Client;
  /** Every move that was planned, and those of them that the user agreed to. */
  planned: Move[];
  confirmed: Move[];
  earlier?: Binding[];
  /** The line on stdout for a move that is done. */
  success: (workload: string) => string;
}

/** Runs the waves with live progress, and prints the results. */
export async function executeMoves(execution: Execution, flags: WaveFlags, session: Session) {
  const { action, client, confirmed, earlier = [] } = execution;
  const progress = await openProgress(session);
  const waits = new Map<string, Line>();
  const outcomes: Outcome[] = [];
  let waves = 0;
  let hasStalled = false;
  const run = new WaveRun(confirmed, action, {
    limits: waveLimits(flags),
    keepGoing: flags.keepGoing,
    healthWait: { client, timeout: flags.timeout, signal: session.host.signal },
    earlier,
    onWave(wave, remaining) {
      waves += 1;
      if (waves === 1 && remaining === 0) return;
      progress.log([
        line(
          toned('strong', `Wave ${waves}`),
          `: ${count(wave.length, 'workload')}, and ${remaining} to go`,
        ),
      ]);
    },
    onWait(binding, reason) {
      const subject = binding ? `${describeWorkloadOf(binding)}: ` : '';
      if (reason === undefined) waits.delete(subject);
      else waits.set(subject, line(`${subject}waiting for ${reason}`));
      progress.waiting([...waits.values()]);
    },
    onNote(binding, note) {
      progress.log([line(toned('muted', `${describeWorkloadOf(binding)}: ${note}`))]);
    },
    onOutcome(outcome) {
      outcomes.push(outcome);
      progress.log(outcomeLines(outcome));
    },
    onFailure(failure) {
      hasStalled = true;
      progress.log(failureLines(failure));
    },
  });
  try {
    const isComplete = await run.run();
    const hasFailed =
      hasStalled ||
      outcomes.some(({ failure }) => failure) ||
      execution.planned.some(({ refusal }) => refusal);
    return { isComplete, code: hasFailed ? EXIT.failure : EXIT.success };
  } catch (error) {
    throw error instanceof Interrupted
      ? new Interrupted('run the same command again to carry on')
      : error;
  } finally {
    await progress.close();
    await printResults(execution, outcomes, flags, session);
  }
}

async function printResults(
  { planned, success }: Execution,
  outcomes: Outcome[],
  flags: WaveFlags,
  { printer }: Session,
) {
  const waiting = outcomes.filter(({ result }) => result === 'not started').length;
  if (waiting > 0) {
    printer.note(
      `Stopped with ${count(waiting, 'workload')} to go. Run the same command to carry on, or add --keep-going.`,
    );
  }
  const byBinding = new Map(outcomes.map((outcome) => [keyOf(outcome.move.binding), outcome]));
  const results = planned.map(
    (move): Outcome => byBinding.get(keyOf(move.binding)) ?? { move, result: 'skipped' },
  );
  if (flags.output) {
    const items = results.map(({ move, result, actual, failure }) => ({
      ...itemOf(move),
      result,
      actual,
      error: failure?.message,
    }));
    printer.items(flags.output, items);
    return;
  }
  const done = results.filter(({ result }) => result === 'done');
  await printer.lines(
    'stdout',
    done.map(({ move }) => line(success(describeWorkloadOf(move.binding)))),
  );
}
