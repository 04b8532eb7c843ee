import { fieldAt, isObject, listAt } from '../base/json.ts';
import type { Binding } from '../karmada/api/binding.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { WORKS } from '../karmada/api/resources.ts';
import type { Labels } from '../kube/labels.ts';
import { worksNeeded } from './protocol/next-step.ts';
import type { Observation, Work } from '../moves/step.ts';

async function workIn(
  fleet: Fleet,
  { kind, metadata }: Binding,
  cluster: string,
): Promise<Work | undefined> {
  const key = `${kind.toLowerCase()}.karmada.io/permanent-id`;
  const selector = [{ key, operator: 'In', values: [metadata.labels?.[key] ?? ''] }];
  const [work] = await fleet.list(WORKS, `karmada-es-${cluster}`, selector);
  if (!work) return undefined;
  const [manifest] = listAt(work, 'spec', 'workload', 'manifests');
  const labels = fieldAt(manifest, 'metadata', 'labels');
  return {
    isTerminating: Boolean(work.metadata.deletionTimestamp),
    labels: isObject(labels) ? (labels as Labels) : {},
  };
}

/** Reads Works only while an eviction is under way. */
export async function observe(
  fleet: Fleet,
  binding: Binding,
  dependencies: Binding[],
): Promise<Observation> {
  const works = new Map<string, Work>();
  for (const cluster of new Set(worksNeeded(binding))) {
    const work = await workIn(fleet, binding, cluster);
    if (work) works.set(cluster, work);
  }
  return { binding, dependencies, works, now: fleet.clock.now() };
}
