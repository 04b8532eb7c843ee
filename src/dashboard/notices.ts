// What the screen says about the state of its watches.
import { listed } from '../base/text.ts';
import type { FleetWatches } from '../karmada/fleet/watches.ts';
import { isForbiddenOrNotFound } from '../kube/api/errors.ts';
import { formatAge } from '../kube/duration.ts';
import type { Resource } from '../kube/objects.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';

/** Why there is nothing to show of a resource yet. */
export function noticeFor(watches: FleetWatches, resource: Resource): string | undefined {
  const state = watches.stateOf(resource);
  return state?.hasSynced ? undefined : (state?.fault?.failure.message ?? 'Loading…');
}

/** Says that the data is out of date, or else that an object is left out of it. */
export function alarmOf(watches: FleetWatches): string | undefined {
  const states = watches.allStates();
  // What may not be read at all has its notice, and is no outage.
  const faults = states.flatMap(({ hasSynced, fault }) =>
    fault && (hasSynced || !isForbiddenOrNotFound(fault.failure)) ? [fault] : [],
  );
  const [oldest] = faults.sort((a, b) => a.since - b.since);
  if (!oldest) return states.flatMap(({ malformed }) => [...malformed.values()])[0]?.message;
  const age = formatAge(watches.fleet.clock.now() - oldest.since);
  return `Reconnecting; the data is ${age} old: ${oldest.failure.message}`;
}

export function downBanner(clusterState: ClusterState | undefined): string | undefined {
  const down = [...(clusterState?.members.values() ?? [])]
    .filter(({ isReady }) => !isReady)
    .map(({ name }) => name);
  if (down.length === 0) return undefined;
  return `${listed(down)} ${down.length === 1 ? 'is' : 'are'} down: what runs there is unknown`;
}
