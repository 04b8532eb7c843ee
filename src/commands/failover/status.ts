import { defineCommand, EXIT } from '../../cli/command.ts';
import { outputFlag } from '../../cli/common-flags.ts';
import type { Session } from '../../cli/session.ts';
import { show, watchFlag } from '../../cli/watch.ts';
import { isWorthShowing } from '../../failover/controller/eligibility.ts';
import { observe } from '../../failover/observe.ts';
import { malformedRecord } from '../../failover/protocol/observation.ts';
import { CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import type { KarmadaVersion } from '../../karmada/api/version.ts';
import { listIfPossible, type Fleet } from '../../karmada/fleet/fleet.ts';
import { isBulk, type Selection } from '../../karmada/fleet/selection.ts';
import { readClusterState } from '../../scheduler/cluster-state.ts';
import { failoverStatusItem, type FailoverStatusItem } from '../../views/failover-status-item.ts';
import { orphanLines, statusLines } from '../../views/failover-status.ts';
import {
  dependenciesFor,
  karmadaVersionOf,
  MODEL_FLAGS,
  select,
  SELECTION_FLAGS,
  selectionFrom,
} from '../shared/selection.ts';

const WATCH_PERIOD = 2000;

export const status = defineCommand({
  name: 'failover status',
  summary: 'Show health, timers, quarantines, and whether failover is armed',
  description: `Show each workload's health by cluster, its running timers, its quarantines and kept
    volume claims, and whether failover is armed. If it is not, say what is missing.`,
  usage: ['[TYPE NAME... | TYPE/NAME... | -l SELECTOR] [options]'],
  examples: [
    { about: 'A saved fleet', line: 'failover status -A --snapshot examples/fleet.yaml' },
    { about: 'Follow one workload', line: 'failover status deployment web -n shop --watch' },
  ],
  flags: { ...SELECTION_FLAGS, watch: watchFlag, output: outputFlag, ...MODEL_FLAGS },
  maxArgs: Infinity,
  completes: 'workloads',

  async run(args, flags, session) {
    const selection = selectionFrom(args, flags, { defaultsToAll: true });
    const fleet = await session.fleet(flags.snapshot, { isWatched: flags.watch });
    const karmadaVersion = await karmadaVersionOf(fleet, flags);
    let hasFailures = false;
    const read = async () => {
      const report = await readStatus(fleet, selection, karmadaVersion, session);
      hasFailures = report.hasFailures;
      return report;
    };
    const every = flags.watch ? WATCH_PERIOD : undefined;
    await show(read, { output: flags.output, every }, session);
    return hasFailures ? EXIT.failure : EXIT.success;
  },
});

async function readStatus(
  fleet: Fleet,
  selection: Selection,
  karmadaVersion: KarmadaVersion,
  session: Session,
) {
  const { printer } = session;
  const [selected, clusterState, rules] = await Promise.all([
    select(fleet, selection, session),
    readClusterState(fleet, karmadaVersion),
    listIfPossible(fleet, CUSTOMIZATIONS, undefined, printer.warn),
  ]);
  const dependencies = await dependenciesFor(selected, fleet, session);
  const shown = isBulk(selection) ? selected.objects.filter(isWorthShowing) : selected.objects;
  const items: FailoverStatusItem[] = [];
  const failures = [...clusterState.failures];
  for (const binding of shown) {
    const observation = await observe(fleet, binding, dependencies.of(binding));
    const malformed = malformedRecord(observation);
    if (malformed) failures.push(malformed);
    items.push(failoverStatusItem(observation, clusterState, rules));
  }
  for (const failure of failures) printer.failure(failure);
  return {
    items,
    lines: [...statusLines(items), ...orphanLines(selected.listed ?? [])],
    hasFailures: failures.length + selected.failures.length > 0,
  };
}
