import type { Values } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import { readDependencies } from '../../propagation/dependencies.ts';
import type { Selection } from '../../karmada/fleet/selection.ts';
import { readWorldIfAllowed } from '../../scheduler/cluster-state.ts';
import { releaseOf, select, type MODEL_FLAGS } from './selection.ts';

/** What any move is planned from: the chosen workloads, their dependencies, and the clusters. */
export async function readScene(
  selection: Selection,
  flags: Values<typeof MODEL_FLAGS>,
  session: Session,
) {
  const fleet = await session.fleet(flags.snapshot);
  const selected = await select(fleet, selection, session);
  const release = await releaseOf(fleet, flags);
  const readWorld = () => readWorldIfAllowed(fleet, release);
  const [world, dependencies] = await Promise.all([
    readWorld(),
    readDependencies(fleet, selected.listed),
  ]);
  const hasFailures = selected.failures.length > 0 || Boolean(world?.failures.length);
  return { fleet, selected, world, readWorld, dependencies, hasFailures };
}
