// Carries confirmed moves out, with live progress, and prints the results.
import { Interrupted } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import { EXIT } from '../../cli/command.ts';
import { openProgress } from '../../cli/interaction.ts';
import type { Session } from '../../cli/session.ts';
import { describeWorkloadOf, keyOf, type Binding } from '../../karmada/api/binding.ts';
import type { Client } from '../../kube/api/client.ts';
import type { MoveAction } from '../../moves/action.ts';
import type { Plan } from '../../moves/plan.ts';
import { WaveRun, type MoveOutcome } from '../../moves/wave-run.ts';
import { failureLines } from '../../terminal/failure.ts';
import { line, toned, type Line } from '../../terminal/lines.ts';
import { outcomeItem, outcomeLines } from '../../views/move-outcome.ts';
import { waveLimits, type WaveFlags } from './move-flags.ts';

export interface Execution {
  action: MoveAction;
  client: Client;
  /** Every move that was planned, and those of them that the user agreed to. */
  planned: Plan[];
  confirmed: Plan[];
  earlier?: Binding[];
  /** The line on stdout for a move that is done. */
  success: (workload: string) => string;
}

/** Runs the waves with live progress, and prints the results. */
export async function executeMoves(execution: Execution, flags: WaveFlags, session: Session) {
  const { action, client, confirmed, earlier = [] } = execution;
  const progress = await openProgress(session);
  const waits = new Map<string, Line>();
  const outcomes: MoveOutcome[] = [];
  let waves = 0;
  let hasStalled = false;
  const run = new WaveRun(confirmed, action, {
    limits: waveLimits(flags),
    keepGoing: flags.keepGoing,
    poll: { client, timeout: flags.timeout, signal: session.host.signal },
    earlier,
    onWave(size, remaining) {
      waves += 1;
      if (waves === 1 && remaining === 0) return;
      progress.log([
        line(
          toned('strong', `Wave ${waves}`),
          `: ${count(size, 'workload')}, and ${remaining} to go`,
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
  outcomes: MoveOutcome[],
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
    (move): MoveOutcome => byBinding.get(keyOf(move.binding)) ?? { move, result: 'skipped' },
  );
  if (flags.output) {
    printer.items(flags.output, results.map(outcomeItem));
    return;
  }
  const done = results.filter(({ result }) => result === 'done');
  await printer.lines(
    'stdout',
    done.map(({ move }) => line(success(describeWorkloadOf(move.binding)))),
  );
}
