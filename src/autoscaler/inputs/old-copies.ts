// The clusters in which Karmada keeps a workload running beyond what is scheduled there.
import { tasksOf, type Binding } from '../../karmada/api/binding.ts';

const PURGING = ['Directly', 'Immediately'];

/** Those of an eviction that has not purged yet, and those that a move holds. */
export function clustersWithOldCopies(binding: Binding): string[] {
  const { metadata, spec } = binding;
  const evicted = tasksOf(binding).filter(({ purgeMode = '' }) => !PURGING.includes(purgeMode));
  const held = spec.requiredBy?.find(({ name }) => name === metadata.name)?.clusters ?? [];
  return [...evicted.map(({ fromCluster }) => fromCluster), ...held.map(({ name }) => name)];
}
