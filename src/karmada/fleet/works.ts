// Reads the Works of some bindings, with one list for each member, however many they are.
// A longer selector would not fit in a URL, so the member's Works are then listed whole.
import { groupBy } from '../../base/collections.ts';
import { validateOrThrow } from '../../kube/schema.ts';
import type { Binding } from '../api/binding.ts';
import { WORKS } from '../api/resources.ts';
import { executionNamespace, permanentIdOf, workSchema, type Work } from '../api/work.ts';
import type { Fleet } from './fleet.ts';

const MAX_SELECTED = 50;

export interface WorksRequest {
  binding: Binding;
  clusters: readonly string[];
}

/** For each request, its Works by cluster. A cluster that has none of the binding's is left out. */
export async function readWorks(
  fleet: Fleet,
  requests: readonly WorksRequest[],
): Promise<Map<string, Work>[]> {
  const results = requests.map(() => new Map<string, Work>());
  const wanted = requests.flatMap(({ binding, clusters }, index) =>
    clusters.map((cluster) => ({ cluster, index, ...permanentIdOf(binding) })),
  );
  for (const group of groupBy(wanted, ({ cluster, key }) => `${cluster} ${key}`).values()) {
    const [{ cluster, key }] = group;
    const byId = groupBy(group, ({ value }) => value);
    const values = [...byId.keys()];
    const selector =
      values.length > MAX_SELECTED ? { key, operator: 'Exists' } : { key, operator: 'In', values };
    for (const work of await fleet.list(WORKS, executionNamespace(cluster), [selector])) {
      for (const { index } of byId.get(work.metadata.labels?.[key] ?? '') ?? []) {
        results[index]?.set(cluster, validateOrThrow(workSchema, work));
      }
    }
  }
  return results;
}
