import { catchFailure, Failure, UsageError } from '../base/errors.ts';
import { defineCommand, EXIT } from '../cli/command.ts';
import { exitCodeFlag } from '../cli/common-flags.ts';
import { flag, type Values } from '../cli/flags.ts';
import type { Session } from '../cli/session.ts';
import { isBulk, type Selection } from '../karmada/fleet/selection.ts';
import { runOf } from '../moves/check/check.ts';
import { changesPlacement, isRunnable } from '../moves/move.ts';
import { addOvercommitRisks } from '../moves/overcommit.ts';
import type { Consent, Plan } from '../moves/plan.ts';
import { planAll } from '../moves/planner.ts';
import { splitIntoWaves } from '../moves/waves.ts';
import { rebalanceAction, rebalanceOperation } from '../rebalance/action.ts';
import { mayClearGroup } from '../rebalance/first-group.ts';
import { Journal, runIdOf } from '../rebalance/journal.ts';
import { asSurge } from '../rebalance/plan.ts';
import { trigger } from '../rebalance/reschedule.ts';
import { resumeRun } from '../rebalance/resume.ts';
import { viaPatch, viaRebalancer } from '../rebalance/routes.ts';
import { confirmMoves, printPlan } from './shared/confirm.ts';
import { executeMoves } from './shared/execute.ts';
import { checkNodesFlag, MODEL_FLAGS } from './shared/model-flags.ts';
import { consentFrom, statelessOnlyFlag, WAVE_FLAGS, waveLimits } from './shared/move-flags.ts';
import { loadPlanInputs } from './shared/plan-inputs.ts';
import {
  clusterFilterFlag,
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
  surge: flag.boolean({
    describe: 'Start the new replicas first, and go back if they do not serve within --timeout.',
  }),
  firstGroup: flag.boolean({
    describe: 'Start at the first affinity group, which before v1.19 Karmada does not.',
  }),
  statelessOnly: statelessOnlyFlag,
  force: flag.boolean({
    describe: 'Go ahead even with no preview, nowhere that can serve, or work that has finished.',
  }),
  deleteData: flag.boolean({
    describe: 'Go ahead even if a member would delete data. Needs names.',
  }),
  via: flag.withDefault(
    'patch',
    flag.choice({ describe: 'Patch the binding, or create a WorkloadRebalancer.' }, [
      'patch',
      'rebalancer',
    ]),
  ),
  exitCode: exitCodeFlag('a dry run finds that something would move'),
  checkNodes: checkNodesFlag,
  ...MODEL_FLAGS,
};

type Flags = Values<typeof FLAGS>;
type Run = Awaited<ReturnType<typeof planRun>>;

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
    { about: 'The same, with no dip', line: 'rebalance deployment web -n shop --surge' },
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
    const consent = consentFrom(flags, selection);
    if (flags.exitCode && !isPreview) throw new UsageError('--exit-code goes only with --dry-run');
    if (flags.surge && !canSurge(flags)) {
      throw new UsageError('--surge goes with neither --via rebalancer nor --wait=false');
    }

    const run = await planRun(selection, consent, flags, session);
    const code = await (isPreview ? preview(run, flags, session) : carryOut(run, flags, session));
    return run.hasFailures ? EXIT.failure : code;
  },
});

/** The holds go in the trigger's own patch, and somebody has to stay and lift them. */
const canSurge = ({ via, wait }: Flags) => via === 'patch' && wait;

async function planRun(selection: Selection, consent: Consent, flags: Flags, session: Session) {
  const inputs = await loadPlanInputs(selection, flags, session);
  const { observations, clusterState, observer } = inputs;
  if (clusterState && flags.cluster && observations.length === 0) {
    requireClusters([flags.cluster], clusterState);
  }
  const settings = {
    consent,
    isSurge: flags.surge,
    clearsGroup: flags.firstGroup,
    timeout: flags.timeout,
  };
  const requests = observations.map((observation) => ({ observation }));
  const plans = await planAll(rebalanceOperation(settings), requests, observer);
  return { ...inputs, selection, settings, plans };
}

async function prepareRun(run: Run, flags: Flags, session: Session) {
  const { selection, selected, plans } = run;
  const fleet = await session.karmada();
  const { client, namespace } = fleet;
  const route =
    flags.via === 'patch' ? viaPatch(client) : viaRebalancer(client, session.printer.warn);
  const needsJournal = flags.wait && (isBulk(selection) || plans.length > 1);
  const journal = needsJournal ? new Journal(client, runIdOf(selection, namespace)) : undefined;
  const { moves, earlier } = journal
    ? await resumeRun(plans, selected.listed ?? selected.objects, journal, route)
    : { moves: plans, earlier: [] };
  const poll = { client, timeout: flags.timeout, signal: session.host.signal };
  const options = {
    fleet,
    route,
    poll,
    journal,
    waitsForScheduler: flags.wait,
    clearsGroup: flags.firstGroup,
    warn: session.printer.warn,
  };
  return { options, earlier, planned: addOvercommitRisks(moves, run.clusterState) };
}

async function preview(run: Run, flags: Flags, session: Session): Promise<number> {
  const live = flags.snapshot.length === 0 ? await prepareRun(run, flags, session) : undefined;
  const moves = live?.planned ?? addOvercommitRisks(run.plans, run.clusterState);
  await printPlan(moves, flags, session);
  if (live && flags.dryRun === 'server') {
    const options = { ...live.options, journal: undefined, dryRun: true };
    for (const { binding, observation } of moves.filter(isRunnable)) {
      const approve = () => ({ mayClearGroup: mayClearGroup(observation) });
      await trigger(binding, options, { approve, onWait() {} });
    }
  }
  const wouldMove = moves.some((move) => move.skipped === undefined && changesPlacement(move));
  return flags.exitCode && wouldMove ? EXIT.finding : EXIT.success;
}

async function carryOut(run: Run, flags: Flags, session: Session): Promise<number> {
  const { settings, readClusterState } = run;
  const { options, earlier, planned } = await prepareRun(run, flags, session);
  if (!flags.wait && splitIntoWaves(planned.filter(isRunnable), waveLimits(flags)).length > 1) {
    throw new UsageError('--wait=false needs a single wave, and this takes several', {
      hint: 'drop --wait=false, or raise --batch to trigger them all at once',
    });
  }
  const checkedRun = runOf(planned, settings.consent);
  const question = {
    verb: 'Rebalance',
    isBulk: settings.consent.isBulk,
    asSurge: canSurge(flags) ? (plan: Plan) => asSurge(plan, checkedRun) : undefined,
  };
  const confirmed = await confirmMoves(question, planned, flags, session);
  const operation = rebalanceOperation({ ...settings, journal: options.journal });
  // Scripts look for this very wording, grammar and all.
  const success = (workload: string) => `successfully rebalance ${workload}`;
  const execution = {
    action: rebalanceAction(operation, {
      ...options,
      confirmed,
      readClusterState,
      karmadaVersion: run.observer.karmadaVersion,
    }),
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
