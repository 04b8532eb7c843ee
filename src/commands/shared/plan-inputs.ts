// What any move is planned from: the chosen workloads, their dependencies, and the clusters.
import type { Values } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import type { Selection } from '../../karmada/fleet/selection.ts';
import { observationsOf } from '../../moves/observer.ts';
import { readClusterStateIfAllowed } from '../../scheduler/cluster-state.ts';
import { NodeCache } from '../../scheduler/nodes/read-nodes.ts';
import { openFleet } from './fleet.ts';
import { schedulerModelOf, type MODEL_FLAGS, type SchedulerFlags } from './model-flags.ts';
import { observerFor, select } from './selection.ts';

export async function loadPlanInputs(
  selection: Selection,
  flags: Values<typeof MODEL_FLAGS> & SchedulerFlags,
  session: Session,
) {
  const fleet = await openFleet(session, flags.snapshot, {
    allNamespaces: selection.allNamespaces,
  });
  const selected = await select(fleet, selection, session);
  const model = await schedulerModelOf(fleet, flags);
  const nodes = new NodeCache(fleet, session.host.signal);
  const readClusterState = async ({ readsNodes = false } = {}) => {
    const state = await readClusterStateIfAllowed(fleet, model, session.printer.warn);
    return state && (readsNodes ? nodes.addRecent(state) : nodes.addLatest(state));
  };
  const [clusterState, observer] = await Promise.all([
    readClusterState({ readsNodes: selected.objects.length > 0 }),
    observerFor(selected, fleet, model, session),
  ]);
  for (const failure of clusterState?.failures ?? []) session.printer.failure(failure);
  const hasFailures = selected.failures.length > 0 || Boolean(clusterState?.failures.length);
  const observations = observationsOf(selected.objects, observer, clusterState);
  return { selected, observations, observer, clusterState, readClusterState, hasFailures };
}

export type PlanInputs = Awaited<ReturnType<typeof loadPlanInputs>>;
