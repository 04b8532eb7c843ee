import type { Values } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import type { Selection } from '../../karmada/fleet/selection.ts';
import { readClusterStateIfAllowed } from '../../scheduler/cluster-state.ts';
import { dependenciesFor, karmadaVersionOf, select, type MODEL_FLAGS } from './selection.ts';

/** What any move is planned from: the chosen workloads, their dependencies, and the clusters. */
export async function loadPlanInputs(
  selection: Selection,
  flags: Values<typeof MODEL_FLAGS>,
  session: Session,
) {
  const fleet = await session.fleet(flags.snapshot);
  const selected = await select(fleet, selection, session);
  const karmadaVersion = await karmadaVersionOf(fleet, flags);
  const readClusterState = () => readClusterStateIfAllowed(fleet, karmadaVersion);
  const [clusterState, dependencies] = await Promise.all([
    readClusterState(),
    dependenciesFor(selected, fleet, session),
  ]);
  for (const failure of clusterState?.failures ?? []) session.printer.failure(failure);
  const hasFailures = selected.failures.length > 0 || Boolean(clusterState?.failures.length);
  return { fleet, selected, clusterState, readClusterState, dependencies, hasFailures };
}
