// The Events that Karmada records on a template.
import { fieldAt, textAt } from '../base/json.ts';
import type { Workload } from '../karmada/api/binding.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import { isForbiddenOrNotFound } from '../kube/api/errors.ts';
import type { RawObject, Resource } from '../kube/objects.ts';

const EVENTS: Resource = {
  group: '',
  version: 'v1',
  kind: 'Event',
  plural: 'events',
  namespaced: true,
};

export interface WorkloadEvent {
  about: Workload;
  type: string;
  reason: string;
  message: string;
  count: number;
  time?: string;
}

function eventOf(event: RawObject): WorkloadEvent {
  const about = (field: string) => textAt(event, 'involvedObject', field);
  return {
    about: {
      apiVersion: about('apiVersion') ?? '',
      kind: about('kind') ?? '',
      namespace: about('namespace'),
      name: about('name') ?? '',
    },
    type: textAt(event, 'type') ?? 'Normal',
    reason: textAt(event, 'reason') ?? '',
    message: textAt(event, 'message') ?? '',
    count: Number(fieldAt(event, 'count') ?? 1),
    time:
      textAt(event, 'lastTimestamp') ??
      textAt(event, 'eventTime') ??
      event.metadata.creationTimestamp,
  };
}

/** Oldest first. Undefined where they cannot be read, as from a file. */
export async function readEvents(
  fleet: Fleet,
  namespace: string | undefined,
  fields: Record<string, string>,
): Promise<WorkloadEvent[] | undefined> {
  if (!(fleet instanceof LiveFleet)) return undefined;
  const terms = Object.entries(fields).map(
    ([key, value]) => `${key}=${value.replace(/[\\,=]/g, '\\$&')}`,
  );
  try {
    const events = await fleet.client.list(EVENTS, { namespace, fieldSelector: terms.join(',') });
    return events.map(eventOf).sort((a, b) => Date.parse(a.time ?? '') - Date.parse(b.time ?? ''));
  } catch (error) {
    if (isForbiddenOrNotFound(error)) return undefined;
    throw error;
  }
}

/** Those of a cluster-scoped object are in the namespace `default`. */
export function readEventsOf(fleet: Fleet, { kind, namespace = 'default', name }: Workload) {
  return readEvents(fleet, namespace, { 'involvedObject.kind': kind, 'involvedObject.name': name });
}
