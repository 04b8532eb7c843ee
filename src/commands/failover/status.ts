import { defineCommand, EXIT } from '../../cli/command.ts';
import { outputFlag } from '../../cli/common-flags.ts';
import { show, watchFlag } from '../../cli/watch.ts';
import { observe } from '../../failover/observe.ts';
import {
  failoverStatus,
  isWorthShowing,
  urgencyOf,
  type FailoverStatus,
} from '../../failover/status.ts';
import {
  describeWorkload,
  describeWorkloadOf,
  keyOf,
  type Binding,
} from '../../karmada/api/binding.ts';
import { pinsOn } from '../../karmada/api/pins.ts';
import { CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import { listIfPossible } from '../../karmada/fleet/fleet.ts';
import { isBulk } from '../../karmada/fleet/selection.ts';
import { describeKey } from '../../kube/objects.ts';
import { holdsData, readDependencies } from '../../propagation/dependencies.ts';
import { readClusterState } from '../../scheduler/cluster-state.ts';
import { line, type Line } from '../../terminal/lines.ts';
import { BUILT_IN_NOTE, failoverLines } from '../../views/failover-status.ts';
import {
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
    const fleet = await session.fleet(flags.snapshot);
    const karmadaVersion = await karmadaVersionOf(fleet, flags);
    let hasFailures = false;
    const read = async () => {
      const [selected, clusterState, rules] = await Promise.all([
        select(fleet, selection, session),
        readClusterState(fleet, karmadaVersion),
        listIfPossible(fleet, CUSTOMIZATIONS, undefined, session.printer.warn),
      ]);
      hasFailures = selected.failures.length > 0;
      const dependencies = await readDependencies(fleet, selected.listed);
      const items: FailoverStatus[] = [];
      for (const binding of selected.objects.filter(
        (each) => !isBulk(selection) || isWorthShowing(each),
      )) {
        items.push(
          failoverStatus(
            await observe(fleet, binding, dependencies.of(binding)),
            clusterState,
            rules,
          ),
        );
      }
      return { items, lines: [...statusLines(items), ...orphanLines(selected.listed ?? [])] };
    };
    await show(
      read,
      { output: flags.output, every: flags.watch ? WATCH_PERIOD : undefined },
      session,
    );
    return hasFailures ? EXIT.failure : EXIT.success;
  },
});

function statusLines(items: FailoverStatus[]): Line[] {
  const pages = items
    .toSorted((a, b) => urgencyOf(a) - urgencyOf(b))
    .flatMap((item) => failoverLines({ ...item, title: describeWorkload(item.workload) }));
  return items.some(({ builtInFailover }) => builtInFailover)
    ? [...pages, BUILT_IN_NOTE]
    : pages.slice(0, -1);
}

/** Claims that are kept for a workload which has since been deleted. */
function orphanLines(bindings: Binding[]): Line[] {
  const present = new Set(bindings.map(keyOf));
  return bindings
    .filter(({ spec }) => holdsData(spec.resource))
    .flatMap((claim) =>
      pinsOn(claim)
        .filter(({ owner }) => !present.has(describeKey({ ...claim.metadata, name: owner })))
        .map(({ cluster }) =>
          line(
            `${describeWorkloadOf(claim)} is kept on ${cluster} until you delete it from Karmada`,
          ),
        ),
    );
}
