import { catchFailure, Failure } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { outputFlag } from '../../cli/common-flags.ts';
import { flag, type Values } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import { isWell } from '../../diagnosis/problem.ts';
import { StatusReader } from '../../diagnosis/fleet-status.ts';
import { Waiter, type WaitRound } from '../../diagnosis/wait/waiter.ts';
import { describeWorkload } from '../../karmada/api/binding.ts';
import { formatDuration } from '../../kube/duration.ts';
import { line } from '../../terminal/lines.ts';
import { separated, treeLines } from '../../views/status/report.ts';
import { idlePolicyLines } from '../../views/status/table.ts';
import { standingLine, waitItem } from '../../views/status/wait.ts';
import { SCHEDULER_FLAGS, longRunningModelOf } from '../shared/model-flags.ts';
import { WORKLOADS_USAGE } from '../shared/selection.ts';
import { askedFor, SUBJECT_FLAGS, subjectsOf, type Asked } from './subjects.ts';
import { lookUntilOver } from './wait-loop.ts';

const MAX_TREES = 10;

const FLAGS = {
  ...SUBJECT_FLAGS,
  for: flag.withDefault(
    'ready',
    flag.choice(
      {
        describe:
          'Until it serves in every cluster, until each has applied it, or until it is gone.',
      },
      ['ready', 'applied', 'deleted'],
    ),
  ),
  timeout: flag.withDefault(
    '5m',
    flag.duration({ describe: 'Give up after this long. 0 means never.' }),
  ),
  output: outputFlag,
  ...SCHEDULER_FLAGS,
};

type WaitFlags = Values<typeof FLAGS>;

class TimedOut extends Failure {}

/** Gives the function that looks once. */
async function prepare(
  asked: Asked,
  flags: WaitFlags,
  session: Session,
  signal: AbortSignal,
): Promise<() => Promise<WaitRound>> {
  const fleet = await session.watchedKarmada();
  const subjects = await subjectsOf(asked, fleet, session);
  const statusReader = new StatusReader({
    fleet,
    model: await longRunningModelOf(fleet, flags),
    signal,
    isWatched: true,
  });
  const waiter = new Waiter({ fleet, statusReader, goal: flags.for, warn: session.printer.warn });
  if (flags.for !== 'deleted') return () => waiter.look(subjects, signal);
  const workloads = await waiter.workloadsAmong(subjects);
  return () => waiter.lookForDeletion(workloads, signal);
}

async function printOutcome(
  { waitStates, fleetStatus }: WaitRound,
  flags: WaitFlags,
  { printer, host }: Session,
): Promise<void> {
  if (flags.output) return printer.items(flags.output, waitStates.map(waitItem));
  const done = waitStates.filter(({ waitsFor }) => waitsFor === undefined);
  const pending = waitStates.filter(({ waitsFor }) => waitsFor !== undefined);
  const drawn = pending.flatMap(({ status }) => status ?? []).slice(0, MAX_TREES);
  const lines = separated([
    done.map(({ workload }) => line(`${describeWorkload(workload)} is ${flags.for}`)),
    treeLines(drawn, [], host.clock.now()),
    pending
      .filter(({ status }) => !status || !drawn.includes(status) || isWell(status.state))
      .map(standingLine),
    idlePolicyLines(fleetStatus?.idlePolicies ?? []),
  ]);
  await printer.lines('stdout', lines);
}

function failureOf(
  { waitStates, fleetStatus }: WaitRound,
  { for: goal }: WaitFlags,
): Failure | undefined {
  const stuck = waitStates.find(({ isStuck }) => isStuck);
  if (stuck) {
    return new Failure(
      `${describeWorkload(stuck.workload)} will not be ${goal} by itself: ${stuck.waitsFor}`,
    );
  }
  const isEmpty = waitStates.length === 0 && goal !== 'deleted' && !fleetStatus?.missing.length;
  return isEmpty ? new Failure('there is no workload to wait for') : undefined;
}

export const wait = defineCommand({
  name: 'wait',
  summary: 'Wait until a change has reached every cluster',
  description: `Run it straight after kubectl apply. It returns once the latest change to the template,
    its policy or its overrides has reached every cluster, and serves there.

    It fails early on what will not recover by itself, and then prints the status and exits 1.`,
  usage: [`(${WORKLOADS_USAGE.slice(1, -1)} | -f FILE...) [options]`],
  examples: [
    { about: 'After applying a folder', line: 'wait -f manifests/ --timeout 10m' },
    { about: 'Until it is gone from every member', line: 'wait deploy/web -n shop --for deleted' },
  ],
  flags: FLAGS,
  maxArgs: Infinity,
  completes: 'workloads',

  async run(args, flags, session) {
    const { printer, host } = session;
    const asked = await askedFor(args, flags, session, { defaultsToAll: false });
    const last: { look?: WaitRound; failure?: Failure } = {};
    const onLook = (result: WaitRound | Failure) => {
      last.failure = result instanceof Failure ? result : undefined;
      if (result instanceof Failure) return;
      last.look = result;
      for (const each of result.fleetStatus?.leftOut ?? []) printer.remark(each);
    };
    const exceeded = () => {
      const cause = last.failure ? `: ${last.failure.message}` : '';
      return new TimedOut(`timed out after ${formatDuration(flags.timeout)}${cause}`);
    };
    const waiting = host.clock.withTimeLimit(
      { milliseconds: flags.timeout, signal: host.signal, exceeded },
      (signal) => {
        let lookOnce: (() => Promise<WaitRound>) | undefined;
        const look = async () => (lookOnce ??= await prepare(asked, flags, session, signal))();
        return lookUntilOver({ look, onLook, signal }, session);
      },
    );
    const ending = await catchFailure(waiting).finally(() => session.stopWatching());
    if (ending instanceof Failure && !(ending instanceof TimedOut && last.look)) throw ending;
    if (!last.look) return EXIT.failure;

    await printOutcome(last.look, flags, session);
    const { missing = [], malformed = [] } = last.look.fleetStatus ?? {};
    const failures = [...missing, ...malformed, ending ?? failureOf(last.look, flags)].filter(
      (each) => each !== undefined,
    );
    for (const failure of failures) printer.failure(failure);
    return failures.length > 0 ? EXIT.failure : EXIT.success;
  },
});
