import { defineCommand, EXIT } from '../cli/command.ts';
import { flag } from '../cli/flags.ts';
import { describeWorkloadOf, type Binding } from '../karmada/api/binding.ts';
import { describePlacement } from '../karmada/api/targets.ts';
import { changesPlacement, itemOf, moveFrom, type Move } from '../moves/move.ts';
import { readDependencies, type Dependencies } from '../propagation/dependencies.ts';
import { readClusterState } from '../scheduler/cluster-state.ts';
import { predict, type ClusterState } from '../scheduler/predict.ts';
import { fittedTable, toned, type Part } from '../terminal/lines.ts';
import { UNSEEN_NOTE } from '../views/move.ts';
import { describeWhereabouts, rebalanceOf, whyView } from '../views/why-model.ts';
import { whyLines } from '../views/why.ts';
import {
  clusterFilterFlag,
  karmadaVersionOf,
  MODEL_FLAGS,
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
    const fleet = await session.fleet(flags.snapshot);
    const { objects: bindings, failures, listed } = await select(fleet, selection, session);
    const clusterState = await readClusterState(fleet, await karmadaVersionOf(fleet, flags));
    for (const failure of clusterState.failures) printer.failure(failure);
    const dependencies = await readDependencies(fleet, listed);

    if (flags.output === 'json' || flags.output === 'yaml') {
      printer.items(
        flags.output,
        bindings.map((binding) => whyItem(binding, clusterState, dependencies, bindings.length)),
      );
    } else if (flags.output === 'wide' || bindings.length === 1) {
      const pages = bindings.flatMap((binding) => [
        ...whyLines(whyView(binding, clusterState, dependencies)),
        [],
      ]);
      await printer.lines('stdout', bindings.length > 0 ? [...pages, UNSEEN_NOTE] : []);
    } else if (bindings.length > 0) {
      await printer.lines(
        'stdout',
        fittedTable(summaryRows(bindings, clusterState, dependencies), printer.width),
      );
    }
    return failures.length + clusterState.failures.length > 0 ? EXIT.failure : EXIT.success;
  },
});

function whyItem(
  binding: Binding,
  clusterState: ClusterState,
  dependencies: Dependencies,
  among: number,
) {
  const item = itemOf(moveFrom(binding, predict(binding, clusterState)));
  // A verdict for each cluster of each workload would dwarf the rest.
  return among > 1
    ? item
    : { ...item, clusters: whyView(binding, clusterState, dependencies).reasoning?.clusters };
}

function outcomeCell(move: Move): Part {
  const uncertainty = move.uncertainties.length > 0 ? ' (not exact)' : '';
  if (move.unschedulable) return toned('bad', `fails: ${move.unschedulable}${uncertainty}`);
  return changesPlacement(move)
    ? toned('warn', describePlacement(move.after) + uncertainty)
    : `stays${uncertainty}`;
}

function summaryRows(
  bindings: Binding[],
  clusterState: ClusterState,
  dependencies: Dependencies,
): Part[][] {
  const header = ['WORKLOAD', 'NOW', 'NEXT', 'AFTER A REBALANCE'].map((title) =>
    toned('strong', title),
  );
  const rows = bindings.map((binding) => [
    describeWorkloadOf(binding),
    describeWhereabouts(binding),
    outcomeCell(moveFrom(binding, predict(binding, clusterState))),
    outcomeCell(rebalanceOf(binding, clusterState, dependencies)),
  ]);
  return [header, ...rows];
}
