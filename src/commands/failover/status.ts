import { distinct } from '../../base/collections.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { outputFlag } from '../../cli/common-flags.ts';
import type { Session } from '../../cli/session.ts';
import { show, watchFlag } from '../../cli/watch.ts';
import { isWorthShowing } from '../../failover/controller/eligibility.ts';
import { CONTROLLER_NAME, readControllerStatus } from '../../failover/controller/presence.ts';
import { malformedRecord, worksNeeded } from '../../failover/protocol/eviction.ts';
import type { Binding } from '../../karmada/api/binding.ts';
import { CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import { listIfPossible, type Fleet } from '../../karmada/fleet/fleet.ts';
import { isBulk, type Selection } from '../../karmada/fleet/selection.ts';
import { isForbidden } from '../../kube/api/errors.ts';
import type { ObjectKey } from '../../kube/objects.ts';
import { withMemberClaims } from '../../moves/left-claims.ts';
import type { Observation } from '../../moves/observation.ts';
import { observationsOf, withWorks } from '../../moves/observer.ts';
import { orphanedPins } from '../../moves/pinning.ts';
import { clustersOfSurge, surgeOf } from '../../moves/surge/record.ts';
import { oldReleaseUncertainty } from '../../propagation/possible-releases.ts';
import { readClusterStateIfAllowed } from '../../scheduler/cluster-state.ts';
import type { SchedulerModel } from '../../scheduler/model.ts';
import { NodeCache, WATCHED_NODES_LIFETIME } from '../../scheduler/nodes/read-nodes.ts';
import { failoverStatusItem } from '../../views/failover-status-item.ts';
import { orphanLines, statusLines } from '../../views/failover-status.ts';
import { LEASE_FLAGS } from '../shared/controller.ts';
import { openFleet } from '../shared/fleet.ts';
import { MODEL_FLAGS, longRunningModelOf } from '../shared/model-flags.ts';
import { observerFor, select, SELECTION_FLAGS, selectionFrom } from '../shared/selection.ts';

const WATCH_PERIOD = 2000;

export const status = defineCommand({
  name: 'failover status',
  summary: 'Show health, timers, quarantines, and whether failover is armed',
  description: `Show each workload's health by cluster, its running timers, its quarantines, open moves
    and old volume claims, and whether failover is armed. If it is not, say what is missing.`,
  usage: ['[TYPE NAME... | TYPE/NAME... | -l SELECTOR] [options]'],
  examples: [
    { about: 'A saved fleet', line: 'failover status -A --snapshot examples/fleet.yaml' },
    { about: 'Follow one workload', line: 'failover status deployment web -n shop --watch' },
  ],
  flags: {
    ...SELECTION_FLAGS,
    watch: watchFlag,
    output: outputFlag,
    leaseNamespace: LEASE_FLAGS.leaseNamespace,
    leaseName: {
      ...LEASE_FLAGS.leaseName,
      describe: "The controller's --lease-name, if it has one.",
    },
    ...MODEL_FLAGS,
  },
  maxArgs: Infinity,
  completes: 'workloads',

  async run(args, flags, session) {
    const selection = selectionFrom(args, flags, { defaultsToAll: true });
    const fleet = await openFleet(session, flags.snapshot, {
      isWatched: flags.watch,
      allNamespaces: flags.allNamespaces,
    });
    const model = await longRunningModelOf(fleet, flags);
    const age = oldReleaseUncertainty(model.karmadaVersion);
    if (age) session.printer.remark(age);
    const lease = { namespace: flags.leaseNamespace, name: flags.leaseName ?? CONTROLLER_NAME };
    const nodes = new NodeCache(fleet, session.host.signal);
    let hasFailures = false;
    const read = async () => {
      const report = await readStatus(fleet, { selection, model, nodes, lease }, session);
      hasFailures = report.hasFailures;
      return report;
    };
    const every = flags.watch ? WATCH_PERIOD : undefined;
    await show(read, { output: flags.output, every }, session);
    return hasFailures ? EXIT.failure : EXIT.success;
  },
});

interface StatusRequest {
  selection: Selection;
  model: SchedulerModel;
  nodes: NodeCache;
  lease: ObjectKey;
}

/** Whether an open surge can end depends on the manifests in its clusters. */
function worksToShow(binding: Binding): string[] {
  const surge = surgeOf(binding);
  const needed = worksNeeded(binding);
  return surge ? distinct([...needed, ...clustersOfSurge(binding, surge)]) : needed;
}

async function readStatus(
  fleet: Fleet,
  { selection, model, nodes, lease }: StatusRequest,
  session: Session,
) {
  const { printer } = session;
  const [selected, clusters, customizations, controller] = await Promise.all([
    select(fleet, selection, session),
    readClusterStateIfAllowed(fleet, model, printer.warn),
    listIfPossible(fleet, CUSTOMIZATIONS, undefined, printer.warn),
    readControllerStatus(fleet, lease),
  ]);
  const clusterState = clusters && (await nodes.addRecent(clusters, WATCHED_NODES_LIFETIME));
  const observer = await observerFor(selected, fleet, model, session);
  const all = observationsOf(selected.objects, observer, clusterState);
  const hasPage = ({ binding }: Observation) => !isBulk(selection) || isWorthShowing(binding);
  const shown = all.filter((each) => hasPage(each) || orphanedPins(each).length > 0);
  const withKnownWorks = await withWorks(fleet, shown, worksToShow).catch((error: unknown) => {
    if (!isForbidden(error)) throw error;
    printer.warn(
      'an old copy that is shown as gone may still be there; telling needs `list` on works.work.karmada.io',
    );
    return shown;
  });
  const observations = await withMemberClaims(withKnownWorks, observer);
  const { karmadaVersion } = model;
  const items = await fleet.meter.map('Looking for fallbacks', observations, (each) =>
    failoverStatusItem(each, { karmadaVersion, clusterState, customizations, controller }),
  );
  const failures = [
    ...(clusterState?.failures ?? []),
    ...observations.flatMap((each) => malformedRecord(each) ?? []),
  ];
  for (const failure of failures) printer.failure(failure);
  const paged = observations.flatMap((each, index) => (hasPage(each) && items[index]) || []);
  return {
    items,
    lines: {
      *[Symbol.iterator]() {
        yield* statusLines(paged, controller);
        yield* shown.flatMap(orphanLines);
      },
    },
    hasFailures: failures.length + selected.failures.length > 0,
  };
}
