import { defineCommand, EXIT } from '../cli/command.ts';
import { flag } from '../cli/flags.ts';
import { observationsOf } from '../moves/observer.ts';
import { NO_CONSENT } from '../moves/plan.ts';
import { planAll } from '../moves/planner.ts';
import { rebalanceOperation } from '../rebalance/action.ts';
import { readClusterState } from '../scheduler/cluster-state.ts';
import { fittedTable } from '../terminal/lines.ts';
import { UNSEEN_NOTE } from '../views/move.ts';
import { summaryRows, whyItems } from '../views/why-summary.ts';
import { whyLines, whyView } from '../views/why.ts';
import { openFleet } from './shared/fleet.ts';
import {
  clusterFilterFlag,
  karmadaVersionOf,
  MODEL_FLAGS,
  observerFor,
  select,
  SELECTION_FLAGS,
  selectionFrom,
  WORKLOADS_USAGE,
} from './shared/selection.ts';

const FLAGS = {
  ...SELECTION_FLAGS,
  cluster: clusterFilterFlag,
  output: flag.choice({ short: 'o', describe: '"wide" explains each of many workloads in full.' }, [
    'wide',
    'json',
    'yaml',
  ]),
  ...MODEL_FLAGS,
};

export const why = defineCommand({
  name: 'why',
  summary: 'Explain a placement, cluster by cluster',
  description: `Explain where a workload is placed: its policy, what keeps each cluster out, the
    room in the others, how the replicas are divided, and what a rebalance would change.

    It only reads. With many workloads it prints a line for each.`,
  usage: [`${WORKLOADS_USAGE} [options]`],
  examples: [
    {
      about: 'Explain one workload of a saved fleet',
      line: 'why deploy/web -n shop --snapshot examples/fleet.yaml',
    },
    { about: 'A line for every workload on a member', line: 'why --all -A --cluster member1' },
  ],
  flags: FLAGS,
  maxArgs: Infinity,
  completes: 'workloads',

  async run(args, flags, session) {
    const { printer } = session;
    const selection = selectionFrom(args, flags);
    const fleet = await openFleet(session, flags.snapshot);
    const selected = await select(fleet, selection, session);
    const { objects: bindings, failures } = selected;
    const clusterState = await readClusterState(fleet, await karmadaVersionOf(fleet, flags));
    for (const failure of clusterState.failures) printer.failure(failure);
    const observer = await observerFor(selected, fleet, session);
    const observations = observationsOf(bindings, observer, clusterState);

    if (flags.output === 'json' || flags.output === 'yaml') {
      printer.items(flags.output, whyItems(observations, clusterState));
    } else if (flags.output === 'wide' || bindings.length === 1) {
      // The page shows what a rebalance would do to the workload's data.
      const rebalance = rebalanceOperation({ consent: NO_CONSENT, isSurge: false, timeout: 0 });
      const plans = await planAll(
        rebalance,
        observations.map((observation) => ({ observation })),
        observer,
      );
      const pages = plans.flatMap(({ observation }) => [
        ...whyLines(whyView(observation, clusterState)),
        [],
      ]);
      await printer.lines('stdout', bindings.length > 0 ? [...pages, UNSEEN_NOTE] : []);
    } else if (bindings.length > 0) {
      await printer.lines(
        'stdout',
        fittedTable(summaryRows(observations, clusterState), printer.width),
      );
    }
    return failures.length + clusterState.failures.length > 0 ? EXIT.failure : EXIT.success;
  },
});
