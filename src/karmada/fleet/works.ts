// Reads the Works of a binding.
import { validateOrThrow } from '../../kube/schema.ts';
import type { Binding } from '../api/binding.ts';
import { WORKS } from '../api/resources.ts';
import { executionNamespace, workSchema, workSelectorFor, type Work } from '../api/work.ts';
import type { Fleet } from './fleet.ts';

/** By cluster. A cluster that has no Work of the binding is left out. */
export async function readWorks(
  fleet: Fleet,
  binding: Binding,
  clusters: Iterable<string>,
): Promise<Map<string, Work>> {
  const works = new Map<string, Work>();
  for (const cluster of clusters) {
    const [work] = await fleet.list(WORKS, executionNamespace(cluster), workSelectorFor(binding));
    if (work) works.set(cluster, validateOrThrow(workSchema, work));
  }
  return works;
}
