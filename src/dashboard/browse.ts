import { setMaxListeners } from 'node:events';
import type { Session } from '../cli/session.ts';
import { Interrupted } from '../base/errors.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import type { KarmadaVersion } from '../karmada/api/version.ts';
import { showScreen, waitForKey } from './screen/screen.tsx';
import { FIRST_STATE } from './screen/state.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { sourceOf } from '../autoscaler/inputs/source-of.ts';
import { onClusters, onWorkloads, runCommands } from './actions.ts';
import { autoscalersTab } from './tabs/autoscalers.ts';
import { clustersTab } from './tabs/clusters.ts';
import { FleetWatches } from '../karmada/fleet/watches.ts';
import { Placements } from './placements.ts';
import { rulesTab } from './tabs/rules.ts';
import { workloadsTab } from './tabs/workloads.ts';

interface Browsing {
  fleet: Fleet;
  karmadaVersion: KarmadaVersion;
  namespace: string | undefined;
  isReadOnly: boolean;
  /** Passed on to the commands. */
  versionFlag: string[];
}

function openDashboard(
  { fleet, karmadaVersion, isReadOnly }: Browsing,
  namespace: string | undefined,
) {
  const lifetime = new AbortController();
  setMaxListeners(0, lifetime.signal);
  const watches = new FleetWatches(fleet, namespace, lifetime.signal);
  const placements = new Placements(watches, karmadaVersion);
  const tabs = [
    workloadsTab(placements),
    clustersTab(placements),
    autoscalersTab(watches, sourceOf(fleet, lifetime.signal)),
    rulesTab(watches),
  ];
  return {
    tabs,
    namespace,
    isReadOnly,
    placements,
    alarm: () => watches.alarm(fleet.clock.now()),
    close: () => lifetime.abort(new Interrupted()),
  };
}

export async function browse(
  session: Session,
  terminal: Terminal,
  browsing: Browsing,
): Promise<void> {
  let dashboard = openDashboard(browsing, browsing.namespace);
  let shown = FIRST_STATE;
  try {
    for (;;) {
      const { state, request } = await showScreen(dashboard, shown, terminal);
      shown = { ...state, marked: new Set() };
      if (request.kind === 'interrupt') throw new Interrupted();
      if (request.kind === 'namespace') {
        dashboard.close();
        dashboard = openDashboard(browsing, request.namespace);
        continue;
      }
      if (request.kind !== 'act') return;

      const { action, keys, cluster } = request;
      const { cache } = dashboard.placements;
      const commandLines = dashboard.tabs[state.tab]?.suggestCluster
        ? onWorkloads(
            action,
            keys.flatMap((key) => cache.get(key) ?? []),
            cluster,
          )
        : onClusters(action, keys, dashboard.namespace);
      await runCommands(
        commandLines.map((words) => [...words, ...browsing.versionFlag]),
        session,
      );
      await waitForKey(terminal);
    }
  } finally {
    dashboard.close();
  }
}
