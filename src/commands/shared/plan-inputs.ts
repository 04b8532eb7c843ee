// What any move is planned from: the chosen workloads, their dependencies, and the clusters.
import type { Values } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import type { Selection } from '../../karmada/fleet/selection.ts';
import { observationsOf } from '../../moves/observer.ts';
import { readClusterStateIfAllowed } from '../../scheduler/cluster-state.ts';
import { openFleet } from './fleet.ts';
import { karmadaVersionOf, observerFor, select, type MODEL_FLAGS } from './selection.ts';

export async function loadPlanInputs(
  selection: Selection,
  flags: Values<typeof MODEL_FLAGS>,
  session: Session,
) {
  const fleet = await openFleet(session, flags.snapshot);
  const selected = await select(fleet, selection, session);
  const karmadaVersion = await karmadaVersionOf(fleet, flags);
  const readClusterState = () =>
    readClusterStateIfAllowed(fleet, karmadaVersion, session.printer.warn);
  const [clusterState, observer] = await Promise.all([
    readClusterState(),
    observerFor(selected, fleet, session),
  ]);
  for (const failure of clusterState?.failures ?? []) session.printer.failure(failure);
  const hasFailures = selected.failures.length > 0 || Boolean(clusterState?.failures.length);
  const observations = observationsOf(selected.objects, observer, clusterState);
  return { selected, observations, observer, clusterState, readClusterState, hasFailures };
}

export type PlanInputs = Awaited<ReturnType<typeof loadPlanInputs>>;
