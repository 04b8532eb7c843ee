import { catchFailure, Failure } from '../base/errors.ts';
import { defineCommand, EXIT } from '../cli/command.ts';
import { flag } from '../cli/flags.ts';
import { diagnoseOne } from '../diagnosis/diagnose.ts';
import {
  StatusReader,
  type FleetStatus,
  type StatusReaderOptions,
} from '../diagnosis/fleet-status.ts';
import type { Binding } from '../karmada/api/binding.ts';
import { selectBindings, Unbound, type Selection } from '../karmada/fleet/selection.ts';
import type { Observation } from '../moves/observation.ts';
import { type ObserverOptions, observationsOf } from '../moves/observer.ts';
import { NO_CONSENT } from '../moves/plan.ts';
import { planAll } from '../moves/planner.ts';
import { idOf } from '../propagation/object-map.ts';
import { resolveSelection } from '../propagation/state/select.ts';
import { rebalanceOperation } from '../rebalance/action.ts';
import { fittedTable } from '../terminal/lines.ts';
import { statusItem } from '../views/status/items.ts';
import { whyPage } from '../views/why-page.ts';
import { summaryRows, whyItems } from '../views/why-summary.ts';
import { openFleet } from './shared/fleet.ts';
import { MODEL_FLAGS, schedulerModelOf } from './shared/model-flags.ts';
import {
  clusterFilterFlag,
  describeNoneFound,
  observerFor,
  requireClusters,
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
  summary: 'Explain a claim and a placement, cluster by cluster',
  description: `Say whether a workload runs and, if not, why. Then explain which policy holds it and
    why others do not, the overrides, what keeps each cluster out, the room in the others, how the
    replicas are divided, and what a rebalance would change.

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
    const fleet = await openFleet(session, flags.snapshot, {
      allNamespaces: selection.allNamespaces,
    });
    const model = await schedulerModelOf(fleet, flags);
    const selected = await selectBindings(fleet, selection);
    const failures = selected.failures.filter((failure) => !(failure instanceof Unbound));
    for (const failure of failures) printer.failure(failure);
    if (
      selected.objects.length === 0 &&
      failures.length > 0 &&
      failures.length === selected.failures.length
    ) {
      if (flags.output && flags.output !== 'wide') printer.items(flags.output, []);
      return EXIT.failure;
    }

    const fleetStatus = await readFleetStatus(selection, {
      fleet,
      model,
      showsRoom: true,
      signal: session.host.signal,
    });
    const { context } = fleetStatus;
    const { clusterState } = context;
    for (const each of fleetStatus.leftOut) printer.remark(each);
    for (const failure of clusterState?.failures ?? []) printer.failure(failure);
    const byId = new Map(fleetStatus.statuses.map((status) => [status.facts.id, status]));
    const statusOf = ({ spec }: Binding) => byId.get(idOf(spec.resource));
    const unbound = flags.cluster ? [] : fleetStatus.statuses.filter(({ facts }) => !facts.binding);
    const observer = await observerFor(selected, fleet, model, session);
    const observations = observationsOf(selected.objects, observer, clusterState);
    const total = observations.length + unbound.length;
    if (total === 0 && flags.cluster && clusterState) {
      requireClusters([flags.cluster], clusterState);
    }
    if (total === 0 && failures.length === 0) printer.note(describeNoneFound(fleet, selection));

    if (flags.output === 'json' || flags.output === 'yaml') {
      printer.items(flags.output, whyItems(observations, statusOf), {
        unbound: unbound.map((each) => statusItem(each)),
      });
    } else if (flags.output === 'wide' || total === 1) {
      const pages = unbound.map((status) => whyPage(status, context));
      for (const observation of await withRebalanceDetails(observations, observer)) {
        const status =
          statusOf(observation.binding) ??
          (await diagnoseOne(idOf(observation.binding.spec.resource), context));
        if (status) pages.push(whyPage(status, context, observation));
      }
      await printer.lines(
        'stdout',
        pages.flatMap((page, index) => (index > 0 ? [[], ...page] : page)),
      );
    } else if (total > 0) {
      await printer.lines(
        'stdout',
        fittedTable(summaryRows(observations, statusOf, unbound), printer.width),
      );
    }
    return failures.length > 0 || clusterState?.failures.length ? EXIT.failure : EXIT.success;
  },
});

/** A name of an unknown type has failed already. */
async function readFleetStatus(
  selection: Selection,
  options: StatusReaderOptions,
): Promise<FleetStatus> {
  const isKnown = async (type: string) =>
    !((await catchFailure(options.fleet.resolveType(type))) instanceof Failure);
  const known = await Promise.all(selection.types.map(isKnown));
  const types = selection.types.filter((_, index) => known[index]);
  const names = selection.names.filter(({ type }) => types.includes(type));
  return new StatusReader(options).read(
    await resolveSelection(options.fleet, { ...selection, types, names }),
  );
}

/** The page shows what a rebalance would do to the workload's data. */
async function withRebalanceDetails(
  observations: Observation[],
  observer: ObserverOptions,
): Promise<Observation[]> {
  const rebalance = rebalanceOperation({ consent: NO_CONSENT, isSurge: false, timeout: 0 });
  const plans = await planAll(
    rebalance,
    observations.map((observation) => ({ observation })),
    observer,
  );
  return plans.map(({ observation }) => observation);
}
