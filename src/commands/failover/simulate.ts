import { Failure, UsageError } from '../../base/errors.ts';
import { count, didYouMean, listed } from '../../base/text.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { exitCodeFlag, outputFlag } from '../../cli/common-flags.ts';
import { flag } from '../../cli/flags.ts';
import { Simulator, type SimulatedMove, type Simulation } from '../../failover/plan/simulate.ts';
import { describeWorkloadOf } from '../../karmada/api/binding.ts';
import { describePlacement } from '../../karmada/api/targets.ts';
import { changesPlacement, itemOf } from '../../moves/move.ts';
import { describeOvercommit } from '../../moves/overcommit.ts';
import { readClusterState } from '../../scheduler/cluster-state.ts';
import type { ClusterState } from '../../scheduler/predict.ts';
import { fittedTable, line, toned, type Line, type Part } from '../../terminal/lines.ts';
import { UNSEEN_NOTE, warningLines } from '../../views/move.ts';
import {
  karmadaVersionOf,
  MODEL_FLAGS,
  requireClusters,
  select,
  SELECTION_FLAGS,
  selectionFrom,
} from '../shared/selection.ts';

export const simulate = defineCommand({
  name: 'failover simulate',
  summary: 'Ask what would happen if clusters failed',
  description: `Show where each workload would go if these members failed and it were evicted: which
    have nowhere, which are left with no fallback, and which survivors are overfilled once every
    move is added up. It covers every namespace unless -n is given, and only reads.`,
  usage: ['(--cluster NAME... | --region REGION) [options]'],
  examples: [
    {
      about: 'What if a region fails?',
      line: 'failover simulate --region eu-west --snapshot examples/fleet.yaml',
    },
  ],
  flags: {
    cluster: flag.list({
      placeholder: 'NAME',
      completes: 'clusters',
      describe: 'A member that fails. Repeatable.',
    }),
    region: flag.list({
      placeholder: 'REGION',
      describe: 'A region whose members all fail. Repeatable.',
    }),
    selector: SELECTION_FLAGS.selector,
    allNamespaces: { ...SELECTION_FLAGS.allNamespaces, hidden: true },
    all: { ...SELECTION_FLAGS.all, hidden: true },
    exitCode: exitCodeFlag('any workload is stranded'),
    output: outputFlag,
    ...MODEL_FLAGS,
  },
  maxArgs: Infinity,

  async run(moreClusters, flags, session) {
    const { printer, globals } = session;
    if (flags.cluster.length === 0 && (flags.region.length === 0 || moreClusters.length > 0)) {
      throw new UsageError('give the --cluster or --region that fails');
    }
    const allNamespaces = flags.allNamespaces || !globals.namespace;
    const selection = selectionFrom(
      [],
      { ...flags, allNamespaces, cluster: undefined, policy: undefined },
      { defaultsToAll: true },
    );
    const fleet = await session.fleet(flags.snapshot);
    const selected = await select(fleet, selection, session);
    const clusterState = await readClusterState(fleet, await karmadaVersionOf(fleet, flags));
    for (const failure of clusterState.failures) printer.failure(failure);
    const named = [...flags.cluster, ...moreClusters];
    requireClusters(named, clusterState);

    const failed = [
      ...new Set([...named, ...flags.region.flatMap((region) => clustersIn(region, clusterState))]),
    ];
    const simulation = new Simulator(failed, clusterState).add(selected.objects).result();
    if (flags.output) printer.items(flags.output, simulation.simulatedMoves.map(simulatedMoveItem));
    else await printer.lines('stdout', simulationLines(failed, simulation, printer.width));
    if (selected.failures.length + clusterState.failures.length > 0) return EXIT.failure;
    return flags.exitCode && simulation.simulatedMoves.some(({ isStranded }) => isStranded)
      ? EXIT.finding
      : EXIT.success;
  },
});

function clustersIn(region: string, { members }: ClusterState): string[] {
  const all = [...members.values()];
  const names = all.filter(({ fields }) => fields.region === region).map(({ name }) => name);
  if (names.length > 0) return names;
  const hint = didYouMean(
    region,
    all.flatMap(({ fields }) => fields.region ?? []),
  );
  throw new Failure(`no cluster is in region "${region}"`, { hint });
}

function simulatedMoveItem({ move, isStranded, hasNoFallback }: SimulatedMove) {
  return { ...itemOf(move), stranded: isStranded, noFallback: hasNoFallback };
}

function simulatedMoveRow({ move, isStranded, hasNoFallback }: SimulatedMove): Part[] {
  const uncertainty = move.uncertainties.length > 0 && ' (not exact)';
  const after = changesPlacement(move) ? describePlacement(move.after) : 'stays';
  const stranded =
    isStranded && toned('bad', `stranded: ${move.unschedulable ?? 'it is not being scheduled'}`);
  const note = stranded || (hasNoFallback && toned('warn', 'no fallback left'));
  return [
    describeWorkloadOf(move.binding),
    describePlacement(move.before),
    line(after, uncertainty),
    note,
  ];
}

export function simulationLines(
  failed: string[],
  { simulatedMoves, overcommits }: Simulation,
  width: number,
): Line[] {
  const stranded = simulatedMoves.filter(({ isStranded }) => isStranded);
  const exposed = simulatedMoves.filter(({ hasNoFallback }) => hasNoFallback);
  const header = ['WORKLOAD', 'NOW', 'AFTER', 'NOTE'].map((title) => toned('strong', title));
  const rows = [...stranded, ...simulatedMoves.filter(({ isStranded }) => !isStranded)].map(
    simulatedMoveRow,
  );
  const summary = `${count(simulatedMoves.length, 'workload')} affected, ${stranded.length} stranded, ${exposed.length} left with no fallback`;
  return [
    line(
      toned('strong', `If ${listed(failed)} ${failed.length === 1 ? 'fails' : 'fail'}`),
      `: ${summary}.`,
    ),
    ...warningLines(overcommits.map(describeOvercommit)),
    ...(rows.length > 0 ? [[], ...fittedTable([header, ...rows], width)] : []),
    [],
    UNSEEN_NOTE,
  ];
}
