// Whether a policy's resource selectors match a template, and how closely.
import type { OverridePolicy, Policy, ResourceSelector } from '../karmada/api/policy.ts';
import { matches, requirementsOf, selectorProblem } from '../kube/labels.ts';
import type { KubeObject } from '../kube/objects.ts';

export const RANK = { none: 0, kind: 1, labels: 2, name: 3 } as const;

export type Rank = (typeof RANK)[keyof typeof RANK];

export function selectorRank(selector: ResourceSelector, template: KubeObject): Rank {
  const { apiVersion, kind, namespace, name, labelSelector } = selector;
  const { metadata } = template;
  const isOfKind = kind === template.kind && apiVersion === template.apiVersion;
  if (!isOfKind || (namespace && namespace !== metadata.namespace)) return RANK.none;
  if (name) return name === metadata.name ? RANK.name : RANK.none;
  if (!labelSelector) return RANK.kind;
  const isMatch = matches(metadata.labels ?? {}, requirementsOf(labelSelector));
  return isMatch && !selectorProblem(labelSelector) ? RANK.labels : RANK.none;
}

/** That of its best selector. Only an override policy can have none, and then matches everything. */
export function rankOf({ metadata, spec }: Policy | OverridePolicy, template: KubeObject): Rank {
  if (metadata.namespace && metadata.namespace !== template.metadata.namespace) return RANK.none;
  if (!spec.resourceSelectors?.length) return RANK.kind;
  let best: Rank = RANK.none;
  for (const selector of spec.resourceSelectors) {
    const rank = selectorRank(selector, template);
    if (rank > best) best = rank;
  }
  return best;
}

export const selects = (policy: Policy | OverridePolicy, template: KubeObject) =>
  rankOf(policy, template) > RANK.none;
