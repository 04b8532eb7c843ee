// The numbers of a status, each against what is wanted.
import { sumOf } from '../base/collections.ts';
import { fieldAt, listAt, textAt, type JsonObject } from '../base/json.ts';
import { isDivided, isWorkload, type Binding } from '../karmada/api/binding.ts';
import { totalReplicas } from '../karmada/api/targets.ts';
import { groupKindOf, podSpecOf, type ObjectType } from '../kube/kinds.ts';
import { isDown, serves, type Copy } from '../status/copy.ts';
import type { TemplateFacts } from './facts.ts';
import { countIn } from './freshness.ts';

export interface Counts {
  desired: number;
  ready: number;
}

export const countsCompletions = (type: ObjectType) => groupKindOf(type) === 'Job.batch';

/** Replicas; for a Job, completions; for a DaemonSet, pods; and for anything else, the one copy. */
export function countsOf(
  binding: Binding,
  copy: Copy,
  status: unknown,
  manifest: JsonObject | undefined,
): Counts {
  if (countsCompletions(binding.spec.resource)) {
    const ready = countIn(status, 'succeeded') ?? 0;
    return {
      desired: countIn(manifest, 'spec', 'completions') ?? Math.max(copy.replicas ?? 1, ready),
      ready,
    };
  }
  const pods = countIn(status, 'desiredNumberScheduled');
  if (pods !== undefined) {
    return { desired: pods, ready: isDown(copy) ? 0 : (countIn(status, 'numberReady') ?? 0) };
  }
  if (!isWorkload(binding) || binding.spec.components?.length) {
    return { desired: 1, ready: Number(serves(copy)) };
  }
  const desired = copy.replicas ?? 0;
  return { desired, ready: Math.min(copy.ready, desired) };
}

/** What has been given no cluster is wanted all the same. */
export function totalCounts(
  { template, binding, size }: TemplateFacts,
  clusters: readonly Counts[],
): Counts {
  const ready = sumOf(clusters, (each) => each.ready);
  const assigned = sumOf(clusters, ({ desired }) => desired);
  const replicas = size?.replicas ?? binding?.spec.replicas;
  const completions = countsCompletions(template)
    ? countIn(template, 'spec', 'completions')
    : undefined;
  if (clusters.length === 0) {
    return { ready, desired: completions ?? replicas ?? (binding && isWorkload(binding) ? 0 : 1) };
  }
  if (!binding || replicas === undefined || !binding.spec.placement) {
    return { ready, desired: assigned };
  }
  if (completions !== undefined) return { ready, desired: Math.max(assigned, completions) };
  const wanted = isDivided(binding) ? replicas : replicas * (binding.spec.clusters?.length ?? 0);
  return {
    ready,
    desired: Math.max(assigned + wanted - totalReplicas(binding.spec.clusters ?? []), 0),
  };
}

const NO_IMAGES: readonly string[] = [];

/** A custom kind often has a pod template in the usual place. */
export function imagesIn(manifest: JsonObject | undefined): readonly string[] {
  if (!manifest) return NO_IMAGES;
  const type = {
    apiVersion: textAt(manifest, 'apiVersion') ?? '',
    kind: textAt(manifest, 'kind') ?? '',
  };
  const pod = podSpecOf({ ...manifest, ...type }) ?? fieldAt(manifest, 'spec', 'template', 'spec');
  return listAt(pod, 'containers').flatMap((container) => textAt(container, 'image') ?? []);
}
