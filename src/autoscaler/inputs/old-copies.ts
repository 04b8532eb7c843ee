// The clusters in which a workload may still run beyond what is scheduled there.
import { tasksOf, type Binding } from '../../karmada/api/binding.ts';
import { targetsRequiredBy } from '../../karmada/api/pins.ts';
import type { OldCopy } from '../calculator/autoscaler-input.ts';

const PURGING = ['Directly', 'Immediately'];

/** Those of an eviction, and those that a move holds. */
export function oldCopiesOf(binding: Binding): Map<string, OldCopy> {
  const copies = new Map<string, OldCopy>();
  for (const { fromCluster, purgeMode = '' } of tasksOf(binding)) {
    copies.set(fromCluster, PURGING.includes(purgeMode) ? 'purged' : 'kept');
  }
  const held = targetsRequiredBy(binding, binding.metadata.name);
  for (const { name } of held) copies.set(name, 'kept');
  return copies;
}
