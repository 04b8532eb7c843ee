import { setMaxListeners } from 'node:events';
import type { Session } from '../cli/session.ts';
import { Interrupted } from '../base/errors.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import type { Release } from '../karmada/api/version.ts';
import { showScreen, waitForKey } from './screen/screen.tsx';
import { FIRST_STATE } from './screen/state.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { sourceOf } from '../commands/fhpa/shared.ts';
import { onClusters, onWorkloads, runCommands } from './actions.ts';
import { autoscalersView } from './tabs/autoscalers.ts';
import { clustersView } from './tabs/clusters.ts';
import { Feeds } from '../karmada/fleet/watches.ts';
import { Placements } from './placements.ts';
import { rulesView } from './tabs/rules.ts';
import { workloadsView } from './tabs/workloads.ts';

interface Browsing {
  fleet: Fleet;
  release: Release;
  namespace: string | undefined;
  isReadOnly: boolean;
  /** Passed on to the commands. */
  versionFlag: string[];
}

function openBoard({ fleet, release, isReadOnly }: Browsing, namespace: string | undefined) {
  const lifetime = new AbortController();
  setMaxListeners(0, lifetime.signal);
  const feeds = new Feeds(fleet, namespace, lifetime.signal);
  const placements = new Placements(feeds, release);
  const views = [
    workloadsView(placements),
    clustersView(placements),
    autoscalersView(feeds, sourceOf(fleet, lifetime.signal)),
    rulesView(feeds),
  ];
  return {
    views,
    namespace,
    isReadOnly,
    placements,
    alarm: () => feeds.alarm(Date.now()),
    close: () => lifetime.abort(new Interrupted()),
  };
}

export async function browse(
  session: Session,
  terminal: Terminal,
  browsing: Browsing,
): Promise<void> {
  let board = openBoard(browsing, browsing.namespace);
  let shown = FIRST_STATE;
  try {
    for (;;) {
      const { state, request } = await showScreen(board, shown, terminal);
      shown = { ...state, marked: new Set() };
      if (request.kind === 'interrupt') throw new Interrupted();
      if (request.kind === 'namespace') {
        board.close();
        board = openBoard(browsing, request.namespace);
        continue;
      }
      if (request.kind !== 'act') return;

      const { action, keys, cluster } = request;
      const { cache } = board.placements;
      const commandLines = board.views[state.view]?.suggestCluster
        ? onWorkloads(
            action,
            keys.flatMap((key) => cache.get(key) ?? []),
            cluster,
          )
        : onClusters(action, keys, board.namespace);
      await runCommands(
        commandLines.map((words) => [...words, ...browsing.versionFlag]),
        session,
      );
      await waitForKey(terminal);
    }
  } finally {
    board.close();
  }
}
