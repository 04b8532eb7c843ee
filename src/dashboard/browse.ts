// Shows the screen, and leaves it for each action, until the user quits.
import { setMaxListeners } from 'node:events';
import { sourceOf } from '../autoscaler/inputs/source-of.ts';
import { Interrupted } from '../base/errors.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { FleetWatches } from '../karmada/fleet/watches.ts';
import type { SchedulerModel } from '../scheduler/model.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { onClusters, onWorkloads } from './actions.ts';
import { ClusterMarks } from './cluster-marks.ts';
import { Diagnoses } from './diagnoses.ts';
import { alarmOf, downBanner } from './notices.ts';
import { Placements } from './placements.ts';
import { showScreen, waitForKey } from './screen/screen.tsx';
import { FIRST_STATE } from './screen/state.ts';
import { autoscalersTab } from './tabs/autoscalers.ts';
import { clustersTab } from './tabs/clusters.ts';
import { rulesTab } from './tabs/rules.ts';
import { workloadsTab } from './tabs/workloads.ts';

interface BrowseOptions {
  fleet: Fleet;
  model: SchedulerModel;
  namespace: string | undefined;
  isReadOnly: boolean;
  run: (commandLines: string[][]) => Promise<void>;
}

function openDashboard(
  { fleet, model, isReadOnly }: BrowseOptions,
  namespace: string | undefined,
  marks: ClusterMarks,
) {
  const lifetime = new AbortController();
  setMaxListeners(0, lifetime.signal);
  const watches = new FleetWatches(fleet, namespace, lifetime.signal);
  const diagnoses = new Diagnoses(watches, model);
  const nodes = () => diagnoses.fleetStatus?.context.clusterState?.nodes;
  const placements = new Placements(watches, model, nodes);
  const tabs = [
    workloadsTab(placements, diagnoses, marks),
    clustersTab(placements, marks),
    autoscalersTab(watches, sourceOf(fleet, lifetime.signal)),
    rulesTab(watches),
  ];
  return {
    tabs,
    namespace,
    isReadOnly,
    diagnoses,
    banner: () => downBanner(placements.clusterState()),
    alarm: () => alarmOf(watches) ?? (diagnoses.fleetStatus && diagnoses.failure),
    remark: () => diagnoses.fleetStatus?.leftOut[0],
    close: () => lifetime.abort(new Interrupted()),
  };
}

export async function browse(terminal: Terminal, options: BrowseOptions): Promise<void> {
  const marks = new ClusterMarks();
  let dashboard = openDashboard(options, options.namespace, marks);
  let shown = FIRST_STATE;
  try {
    for (;;) {
      const { state, request } = await showScreen(dashboard, shown, terminal);
      shown = { ...state, marked: new Set() };
      if (request.kind === 'interrupt') throw new Interrupted();
      if (request.kind === 'namespace') {
        dashboard.close();
        dashboard = openDashboard(options, request.namespace, marks);
        continue;
      }
      if (request.kind !== 'act') return;

      const { action, keys, cluster } = request;
      const { diagnoses } = dashboard;
      const commandLines =
        dashboard.tabs[state.tab]?.actions?.on === 'workloads'
          ? onWorkloads(
              action,
              keys.flatMap((key) => diagnoses.get(key)?.workload ?? []),
              cluster,
            )
          : onClusters(action, keys, dashboard.namespace);
      await options.run(commandLines);
      await waitForKey(terminal);
    }
  } finally {
    dashboard.close();
  }
}
