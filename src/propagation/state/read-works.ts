// Reads the Works of many bindings in all members, with one list for each scope of binding.
import { groupBy } from '../../base/collections.ts';
import { fieldAt, textAt } from '../../base/json.ts';
import type { Binding } from '../../karmada/api/binding.ts';
import { WORKS } from '../../karmada/api/resources.ts';
import { clusterOfWork, manifestOf, permanentIdOf } from '../../karmada/api/work.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import type { RawObject } from '../../kube/objects.ts';
import { Gap, listInScope, missingFromSnapshot } from './scope.ts';
import type { HeldWork, HeldWorks } from './state.ts';

/** More IDs would not fit in a URL. */
export const MAX_SELECTED = 120;

function heldWorkOf(work: RawObject): [cluster: string, HeldWork] {
  const held = {
    manifest: manifestOf(work),
    isSuspended: fieldAt(work, 'spec', 'suspendDispatching') === true,
    isPreserved: fieldAt(work, 'spec', 'preserveResourcesOnDeletion') === true,
    source: work,
  };
  return [clusterOfWork(work), held];
}

const isWhole = (work: RawObject) => textAt(manifestOf(work), 'metadata', 'name') !== undefined;

/** `listsAll` suits a fleet whose lists are watched. */
export async function readHeldWorks(
  fleet: Fleet,
  bindings: readonly Binding[],
  listsAll: boolean,
): Promise<Map<Binding, HeldWorks> | Gap> {
  if (fleet.omits(WORKS)) return missingFromSnapshot(WORKS);
  const found = new Map<Binding, HeldWorks>();
  const identified = bindings.map((binding) => ({ binding, ...permanentIdOf(binding) }));
  for (const [key, group] of groupBy(identified, (each) => each.key)) {
    const values = group.map(({ value }) => value);
    const isSelective = !listsAll && values.length <= MAX_SELECTED;
    const labels = isSelective ? [{ key, operator: 'In', values }] : undefined;
    const works = await listInScope(fleet, WORKS, undefined, labels);
    if (works instanceof Gap) return works;
    const whole = works.filter(isWhole);
    const byId = groupBy(whole, ({ metadata }) => metadata.labels?.[key]);
    for (const { binding, value } of group) {
      found.set(binding, new Map(byId.get(value)?.map(heldWorkOf)));
    }
  }
  return found;
}
