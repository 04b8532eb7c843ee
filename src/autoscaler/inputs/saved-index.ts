// Arranges the members' objects in a snapshot once, for all the FederatedHPAs that look into them.
import { failureName, SAVED_FAILURES } from '../../karmada/fleet/snapshot/format.ts';
import type { SnapshotFleet } from '../../karmada/fleet/snapshot/snapshot-fleet.ts';
import { qualifiedPlural, type RawObject, type Resource } from '../../kube/objects.ts';
import type { PodScope } from './metrics-source.ts';

export class SavedIndex<T> {
  private readonly fleet: SnapshotFleet;
  private readonly arrange: (objects: RawObject[]) => T;
  private readonly known = new Map<string, { arranged: T; hasFailures: boolean }>();

  constructor(fleet: SnapshotFleet, arrange: (objects: RawObject[]) => T) {
    this.fleet = fleet;
    this.arrange = arrange;
  }

  /** Of every namespace. Throws if reading them in the scope's namespace had failed. */
  of(resource: Resource, { member, namespace }: PodScope): T {
    const name = `${member} ${qualifiedPlural(resource)}`;
    const known = this.known.get(name);
    if (known && !known.hasFailures) return known.arranged;

    const reader = this.fleet.member(member);
    const objects = reader.saved(resource, namespace);
    if (known) return known.arranged;
    const arranged = this.arrange(objects);
    const hasFailures = reader
      .saved(SAVED_FAILURES, undefined)
      .some(({ metadata }) => metadata.name === failureName(resource));
    this.known.set(name, { arranged, hasFailures });
    return arranged;
  }
}
