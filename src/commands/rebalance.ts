import { catchFailure, Failure, UsageError } from '../base/errors.ts';
import { defineCommand, EXIT } from '../cli/command.ts';
import { exitCodeFlag } from '../cli/common-flags.ts';
import { flag, type Values } from '../cli/flags.ts';
import type { Session } from '../cli/session.ts';
import { isBulk, type Selection } from '../karmada/fleet/selection.ts';
import { changesPlacement, isRunnable } from '../moves/move.ts';
import { addOvercommitRisks } from '../moves/overcommit.ts';
import { splitIntoWaves } from '../moves/waves.ts';
import { rebalanceAction } from '../rebalance/action.ts';
import { Journal, runIdOf } from '../rebalance/journal.ts';
import { planRebalance } from '../rebalance/plan.ts';
import { trigger } from '../rebalance/reschedule.ts';
import { resumeRun } from '../rebalance/resume.ts';
import { viaPatch, viaRebalancer } from '../rebalance/routes.ts';
import { confirmMoves, printPlan } from './shared/confirm.ts';
import { executeMoves } from './shared/execute.ts';
import { WAVE_FLAGS, waveLimits } from './shared/move-flags.ts';
import { loadPlanInputs } from './shared/plan-inputs.ts';
import {
  clusterFilterFlag,
  MODEL_FLAGS,
  requireClusters,
  SELECTION_FLAGS,
  selectionFrom,
  WORKLOADS_USAGE,
} from './shared/selection.ts';

const FLAGS = {
  ...SELECTION_FLAGS,
  cluster: clusterFilterFlag,
  ...WAVE_FLAGS,
  wait: flag.boolean({ describe: 'Wait for the scheduler, and report what it did.' }, true),
  force: flag.boolean({ describe: 'Go ahead even with no preview, or with nowhere left to run.' }),
  deleteData: flag.boolean({
    describe: 'Go ahead even if a volume claim leaves a cluster. Needs names.',
  }),
  via: flag.withDefault(
    'patch',
    flag.choice({ describe: 'Patch the binding, or create a WorkloadRebalancer.' }, [
      'patch',
      'rebalancer',
    ]),
  ),
  exitCode: exitCodeFlag('a dry run finds that something would move'),
  ...MODEL_FLAGS,
};

type Flags = Values<typeof FLAGS>;
type Plan = Awaited<ReturnType<typeof makePlan>>;

export const rebalance = defineCommand({
  name: 'rebalance',
  summary: 'Preview a fresh scheduling, confirm it, and see what happened',
  description: `Schedule workloads afresh, as if they were new.

    Karmada leaves replicas where they are when a cluster recovers or grows. This shows where a
    fresh scheduling would put them, asks, triggers it, and compares the outcome with the
    prediction. Many workloads go in waves, and an interrupted run carries on when it is repeated.`,
  usage: [`${WORKLOADS_USAGE} [options]`],
  examples: [
    {
      about: 'Preview a whole fleet from a file',
      line: 'rebalance --all -A --dry-run --snapshot examples/fleet.yaml',
    },
    { about: 'Rebalance one Deployment', line: 'rebalance deployment web -n shop' },
    {
      about: 'Rebalance a tier, 20 replicas at a time',
      line: 'rebalance -l tier=front -A --max-moves 20',
    },
  ],
  flags: FLAGS,
  maxArgs: Infinity,
  completes: 'workloads',

  async run(args, flags, session) {
    const selection = selectionFrom(args, flags);
    const isPreview = flags.dryRun !== 'none' || flags.snapshot.length > 0;
    if (flags.deleteData && isBulk(selection)) {
      throw new UsageError('--delete-data goes only with names');
    }
    if (flags.exitCode && !isPreview) throw new UsageError('--exit-code goes only with --dry-run');

    const plan = await makePlan(selection, flags, session);
    const code = await (isPreview ? preview(plan, flags, session) : carryOut(plan, flags, session));
    return plan.hasFailures ? EXIT.failure : code;
  },
});

async function makePlan(selection: Selection, flags: Flags, session: Session) {
  const inputs = await loadPlanInputs(selection, flags, session);
  const { selected, clusterState, readClusterState, dependencies, hasFailures } = inputs;
  if (clusterState && flags.cluster && selected.objects.length === 0) {
    requireClusters([flags.cluster], clusterState);
  }

  const options = {
    isBulk: isBulk(selection),
    force: flags.force,
    deleteData: flags.deleteData,
    dependencies,
  };
  const moves = selected.objects.map((binding) => planRebalance(binding, clusterState, options));
  const known = selected.listed ?? selected.objects;
  return {
    selection,
    clusterState,
    moves,
    known,
    options: { ...options, readClusterState },
    hasFailures,
  };
}

async function prepareRun(plan: Plan, flags: Flags, session: Session) {
  const { client, namespace } = await session.karmada();
  const route =
    flags.via === 'patch' ? viaPatch(client) : viaRebalancer(client, session.printer.warn);
  const needsJournal = flags.wait && (plan.options.isBulk || plan.moves.length > 1);
  const journal = needsJournal
    ? new Journal(client, runIdOf(plan.selection, namespace))
    : undefined;
  const { moves, earlier } = journal
    ? await resumeRun(plan.moves, plan.known, journal, route)
    : { moves: plan.moves, earlier: [] };
  const poll = { client, timeout: flags.timeout, signal: session.host.signal };
  const options = { ...plan.options, route, poll, journal, waitsForScheduler: flags.wait };
  return { options, earlier, planned: addOvercommitRisks(moves, plan.clusterState) };
}

async function preview(plan: Plan, flags: Flags, session: Session): Promise<number> {
  const run = flags.snapshot.length === 0 ? await prepareRun(plan, flags, session) : undefined;
  const moves = run?.planned ?? addOvercommitRisks(plan.moves, plan.clusterState);
  await printPlan(moves, flags, session);
  if (run && flags.dryRun === 'server') {
    const options = { ...run.options, journal: undefined, dryRun: true };
    for (const { binding } of moves.filter(isRunnable)) {
      await trigger(binding, options, { approve() {}, onWait() {} });
    }
  }
  const wouldMove = moves.some((move) => move.skipped === undefined && changesPlacement(move));
  return flags.exitCode && wouldMove ? EXIT.finding : EXIT.success;
}

async function carryOut(plan: Plan, flags: Flags, session: Session): Promise<number> {
  const { options, earlier, planned } = await prepareRun(plan, flags, session);
  if (!flags.wait && splitIntoWaves(planned.filter(isRunnable), waveLimits(flags)).length > 1) {
    throw new UsageError('--wait=false needs a single wave, and this takes several', {
      hint: 'drop --wait=false, or raise --batch to trigger them all at once',
    });
  }
  const confirmed = await confirmMoves('Rebalance', planned, options.isBulk, flags, session);
  // Scripts look for this very wording, grammar and all.
  const success = (workload: string) => `successfully rebalance ${workload}`;
  const execution = {
    action: rebalanceAction(options),
    client: options.poll.client,
    planned,
    confirmed,
    earlier,
    success,
  };
  const { isComplete, code } = await executeMoves(execution, flags, session);

  if (!isComplete || !options.journal) return code;
  const failure = await catchFailure(options.journal.finish(session.host.signal));
  if (failure instanceof Failure) {
    session.printer.warn(
      `for a day, this command will skip what it has just moved: ${failure.message}`,
    );
  }
  return code;
}
