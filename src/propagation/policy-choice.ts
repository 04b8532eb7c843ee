// Which policy takes a template, and why the others lose.
import { compareText } from '../base/text.ts';
import { priorityOf, type OverridePolicy, type Policy } from '../karmada/api/policy.ts';
import { POLICIES } from '../karmada/api/resources.ts';
import type { KubeObject } from '../kube/objects.ts';
import { claimOn, idOfPolicy } from './claim.ts';
import type { ObjectMap } from './object-map.ts';
import { rankOf, selects, type Rank } from './selectors.ts';

export interface Contender {
  policy: Policy;
  rank: Rank;
}

/** What makes one policy beat another, in the order in which it counts. */
export type Advantage = 'scope' | 'priority' | 'rank' | 'name';

const ADVANTAGES: [Advantage, (a: Contender, b: Contender) => number][] = [
  ['scope', (a, b) => Number(!a.policy.metadata.namespace) - Number(!b.policy.metadata.namespace)],
  ['priority', (a, b) => priorityOf(b.policy) - priorityOf(a.policy)],
  ['rank', (a, b) => b.rank - a.rank],
  ['name', (a, b) => compareText(a.policy.metadata.name, b.policy.metadata.name)],
];

const decisive = (a: Contender, b: Contender) => ADVANTAGES.find(([, order]) => order(a, b) !== 0);

export const advantageOf = (winner: Contender, loser: Contender) => decisive(winner, loser)?.[0];

export interface Policies {
  policies: ObjectMap<Policy>;
  overrides: ObjectMap<OverridePolicy>;
}

/** The policies that match a template, with the one that would take it, were it unclaimed, first. */
export function contendersFor(template: KubeObject, { policies }: Policies): Contender[] {
  return policies
    .reaching(template.metadata.namespace)
    .map((policy) => ({ policy, rank: rankOf(policy, template) }))
    .filter(({ policy, rank }) => rank > 0 && !policy.metadata.deletionTimestamp)
    .sort((a, b) => decisive(a, b)?.[1](a, b) ?? 0);
}

export function holderOf(template: KubeObject, { policies }: Policies): Policy | undefined {
  const claim = claimOn(template);
  return claim && policies.get(idOfPolicy(claim));
}

/** The names among its `dependentOverrides` that no override policy of its scope has. */
export function missingOverrides({ metadata, spec }: Policy, { overrides }: Policies): string[] {
  const { namespace } = metadata;
  const kind = namespace ? 'OverridePolicy' : 'ClusterOverridePolicy';
  return (spec.dependentOverrides ?? []).filter(
    (name) => !overrides.get(idOfPolicy({ kind, namespace, name })),
  );
}

export type ClaimDecision =
  | { outcome: 'NoPolicy'; policy?: undefined }
  /** Its holder no longer matches it, and keeps it all the same. */
  | { outcome: 'StaleClaim'; policy: Policy }
  | { outcome: 'MissingOverride'; policy: Policy; names: string[] }
  | { outcome: 'Claimed'; policy: Policy };

/** What Karmada does when it looks at a template. A claim sticks for as long as its policy exists. */
export function decideClaim(template: KubeObject, all: Policies): ClaimDecision {
  const policy = holderOf(template, all) ?? contendersFor(template, all)[0]?.policy;
  if (!policy) return { outcome: 'NoPolicy' };
  if (!selects(policy, template)) return { outcome: 'StaleClaim', policy };
  const names = missingOverrides(policy, all);
  return names.length > 0
    ? { outcome: 'MissingOverride', policy, names }
    : { outcome: 'Claimed', policy };
}

/** Whether a policy with `preemption: Always` outranks a template's holder. */
export function outranks(preemptor: Policy, holder: Policy): boolean {
  if (preemptor.kind !== holder.kind) return preemptor.kind === POLICIES.kind;
  return priorityOf(preemptor) > priorityOf(holder);
}
