// Reads the Works of some bindings, with one list for each member, however many they are.
// A longer selector would not fit in a URL, so the member's Works are then listed whole.
import { addTo, distinct, groupBy } from '../../base/collections.ts';
import type { SelectorRequirement } from '../../kube/labels.ts';
import { validateOrThrow } from '../../kube/schema.ts';
import { placedClusters, tasksOf, type Binding } from '../api/binding.ts';
import { targetsRequiredBy } from '../api/pins.ts';
import { WORKS } from '../api/resources.ts';
import {
  executionNamespace,
  manifestsOf,
  permanentIdOf,
  workSchema,
  type Work,
} from '../api/work.ts';
import type { Fleet } from './fleet.ts';

const MAX_SELECTED = 50;

export interface WorksRequest {
  binding: Binding;
  clusters: readonly string[];
}

export const NO_WORKS: ReadonlyMap<string, Work> = new Map();

/** Where it is placed, and where an eviction or a hold keeps an old copy. */
export function clustersWithWorks(binding: Binding): string[] {
  const evicted = tasksOf(binding).map(({ fromCluster }) => fromCluster);
  const held = targetsRequiredBy(binding, binding.metadata.name).map(({ name }) => name);
  return distinct(placedClusters(binding).concat(evicted, held));
}

/** An override that renames an object leaves its old Work beside the new one, and the two go together. */
function joined(work: Work, other: Work | undefined): Work {
  if (!other) return work;
  const manifests = [work, other].flatMap(manifestsOf);
  const deleting = other.spec?.preserveResourcesOnDeletion === false ? other : work;
  const preserveResourcesOnDeletion = deleting.spec?.preserveResourcesOnDeletion;
  return { ...work, spec: { ...work.spec, workload: { manifests }, preserveResourcesOnDeletion } };
}

interface Asker {
  /** Its position among the requests. */
  index: number;
  /** The label by which its Works name it. */
  key: string;
  value: string;
}

function askersByCluster(requests: readonly WorksRequest[]): Map<string, Asker[]> {
  const byCluster = new Map<string, Asker[]>();
  requests.forEach(({ binding, clusters }, index) => {
    if (clusters.length === 0) return;
    const { key, value } = permanentIdOf(binding);
    const asker = { index, key, value };
    for (const cluster of new Set(clusters)) addTo(byCluster, cluster, asker);
  });
  return byCluster;
}

function selectorFor(key: string, askers: Asker[]): SelectorRequirement {
  const values = new Set<string>();
  for (const { value } of askers) {
    if (values.add(value).size > MAX_SELECTED) return { key, operator: 'Exists' };
  }
  return { key, operator: 'In', values: [...values] };
}

/** For each request, its Works by cluster. A cluster that has none of the binding's is left out. */
export async function readWorks(
  fleet: Fleet,
  requests: readonly WorksRequest[],
): Promise<ReadonlyMap<string, Work>[]> {
  const found = new Map<number, Map<string, Work>>();
  for (const [cluster, ofCluster] of askersByCluster(requests)) {
    for (const [key, askers] of groupBy(ofCluster, (each) => each.key)) {
      const works = await fleet.list(WORKS, executionNamespace(cluster), [
        selectorFor(key, askers),
      ]);
      if (works.length === 0) continue;
      const byId = groupBy(askers, ({ value }) => value);
      for (const work of works) {
        for (const { index } of byId.get(work.metadata.labels?.[key] ?? '') ?? []) {
          const known = found.get(index) ?? new Map<string, Work>();
          known.set(cluster, joined(validateOrThrow(workSchema, work), known.get(cluster)));
          found.set(index, known);
        }
      }
    }
  }
  return requests.map((_, index) => found.get(index) ?? NO_WORKS);
}
