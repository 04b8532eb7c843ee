import { mapLazily } from '../../base/collections.ts';
import { Failure, UsageError } from '../../base/errors.ts';
import { didYouMean } from '../../base/text.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { exitCodeFlag, outputFlag } from '../../cli/common-flags.ts';
import { flag } from '../../cli/flags.ts';
import { Simulator } from '../../failover/plan/simulate.ts';
import { isPlacedOn } from '../../karmada/api/binding.ts';
import { withDetails } from '../../moves/details.ts';
import type { Observation } from '../../moves/observation.ts';
import { observationsOf } from '../../moves/observer.ts';
import { readClusterState, type ClusterState } from '../../scheduler/cluster-state.ts';
import { NodeCache } from '../../scheduler/nodes/read-nodes.ts';
import { simulatedMoveItem, simulationLines } from '../../views/failover-simulation.ts';
import { openFleet } from '../shared/fleet.ts';
import { checkNodesFlag, MODEL_FLAGS, schedulerModelOf } from '../shared/model-flags.ts';
import {
  observerFor,
  requireClusters,
  select,
  SELECTION_FLAGS,
  selectionFrom,
} from '../shared/selection.ts';

export const simulate = defineCommand({
  name: 'failover simulate',
  summary: 'Ask what would happen if clusters failed',
  description: `Show where everything on these members would go if they failed and it were evicted: what
    has nowhere, what is left with no fallback, and which survivors are overfilled once every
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
    checkNodes: checkNodesFlag,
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
    const fleet = await openFleet(session, flags.snapshot, { allNamespaces });
    const selected = await select(fleet, selection, session);
    const clusters = await readClusterState(fleet, await schedulerModelOf(fleet, flags));
    const clusterState = await new NodeCache(fleet, session.host.signal).addRecent(clusters);
    for (const failure of clusterState.failures) printer.failure(failure);
    const named = [...flags.cluster, ...moreClusters];
    requireClusters(named, clusterState);

    const failed = [
      ...new Set([...named, ...flags.region.flatMap((region) => clustersIn(region, clusterState))]),
    ];
    const observer = await observerFor(selected, fleet, clusterState, session);
    const isOnFailed = ({ binding }: Observation) =>
      failed.some((cluster) => isPlacedOn(binding, cluster));
    const known = observationsOf(selected.objects, observer, clusterState);
    const observations = await withDetails(known, observer, (each) =>
      isOnFailed(each) ? [...clusterState.members.keys()] : undefined,
    );
    const simulator = new Simulator(failed, clusterState);
    await fleet.meter.map('Simulating the failure', observations, (each) => simulator.add([each]));
    const simulation = simulator.result();
    if (flags.output) {
      printer.items(flags.output, mapLazily(simulation.simulatedMoves, simulatedMoveItem));
    } else await printer.lines('stdout', simulationLines(failed, simulation, printer.width));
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
