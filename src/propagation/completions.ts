// How a Divided Job's completions are split among its clusters.
import { fieldAt } from '../base/json.ts';
import { compareText } from '../base/text.ts';
import type { Binding } from '../karmada/api/binding.ts';
import { roundHeaviestFirst } from '../karmada/api/heaviest-first.ts';
import { strategyOf } from '../karmada/api/placement.ts';
import type { Release } from '../karmada/api/releases.ts';
import { apportion, prefersLaterNames } from '../karmada/api/webster.ts';
import { workTargetsOf } from './attach.ts';
import type { Template } from './templates.ts';

/** For each target, in order. None unless it is a Divided Job that has completions. */
export function completionsOf(template: Template, binding: Binding, release: Release): number[] {
  const { placement, replicas: total } = binding.spec;
  const completions = fieldAt(template, 'spec', 'completions');
  const isDivided = placement?.replicaScheduling?.replicaSchedulingType === 'Divided';
  if (template.kind !== 'Job' || typeof completions !== 'number' || !isDivided || !total) return [];

  const parties = workTargetsOf(binding).map(({ name, replicas = 0 }) => ({
    name,
    weight: replicas,
  }));
  if (release.rounding === 'heaviestFirst') {
    // Karmada lists the largest count first, so its random tie-break makes no difference.
    return roundHeaviestFirst(completions, parties, () => 0).counts.sort((a, b) => b - a);
  }
  if (release.pairsCompletionsByPosition) parties.sort((a, b) => compareText(a.name, b.name));
  return apportion(completions, parties, prefersLaterNames(template.metadata.uid));
}

/** Whether a scheduling that gives these shares leaves open which cluster gets which count. */
export function hangsOnOrder(template: Template, binding: Binding, release: Release): boolean {
  const { placement = {}, clusters = [] } = binding.spec;
  // Webster's method lists the clusters by name.
  if (release.rounding === 'webster') return false;
  const counts = completionsOf(template, binding, release);
  // Static weights list the larger share first, and equal shares in any order.
  const isByShare = strategyOf(placement) === 'static';
  const maySwapWithLast = (at: number) =>
    !isByShare || clusters[at]?.replicas === clusters[at - 1]?.replicas;
  return counts.some((count, at) => at > 0 && count !== counts[at - 1] && maySwapWithLast(at));
}
