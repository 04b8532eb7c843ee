// Which override rules reach one cluster's copy of a template, and what each does to it.
import { oncePer } from '../../base/collections.ts';
import { Failure } from '../../base/errors.ts';
import { mapAt, type JsonObject } from '../../base/json.ts';
import { compareText } from '../../base/text.ts';
import { admits } from '../../karmada/api/affinity.ts';
import type { Cluster } from '../../karmada/api/cluster.ts';
import { describeObject, rulesOf, type OverridePolicy } from '../../karmada/api/policy.ts';
import type { Release } from '../../karmada/api/releases.ts';
import type { ObjectMap } from '../object-map.ts';
import { rankOf } from '../selectors.ts';
import type { Template } from '../templates.ts';
import { applyOverriders } from './overriders.ts';

export interface RuleReference {
  policy: OverridePolicy;
  /** Counted from 1. */
  rule: number;
}

export interface AppliedRule extends RuleReference {
  before: Template;
  after: Template;
}

export function describeRule({ policy, rule }: RuleReference): string {
  return `${describeObject(policy)}, rule ${rule}`;
}

/** Karmada then leaves that cluster's Work as it was, or makes none. */
export class OverrideFailure extends Failure {
  readonly rule: RuleReference;

  constructor(rule: RuleReference, cause: Failure) {
    super(`${describeRule(rule)}: ${cause.message}`);
    this.rule = rule;
  }
}

/** The most specific writes last. */
function inOrder(policies: OverridePolicy[], template: Template): OverridePolicy[] {
  if (policies.length === 0) return [];
  // An override may have removed the metadata.
  const subject = { ...template, metadata: { name: '', ...mapAt(template, 'metadata') } };
  return policies
    .map((policy) => ({ policy, rank: rankOf(policy, subject) }))
    .filter(({ rank }) => rank > 0)
    .sort((a, b) => a.rank - b.rank || compareText(a.policy.metadata.name, b.policy.metadata.name))
    .map(({ policy }) => policy);
}

/** For one template's clusters: those that the same rules reach get the very same object. */
export function sharingResults(): typeof applyOverriders {
  const appliedTo = oncePer((object: JsonObject) =>
    oncePer((overriders: Parameters<typeof applyOverriders>[1]) =>
      applyOverriders(object, overriders),
    ),
  );
  return (object, overriders) => appliedTo(object)(overriders);
}

/** The rules that apply, in order. The last one's `after` is the result. */
export function applyOverrides(
  template: Template,
  cluster: Cluster,
  overrides: ObjectMap<OverridePolicy>,
  release: Release,
  apply = applyOverriders,
): AppliedRule[] | OverrideFailure {
  const applied: AppliedRule[] = [];
  const latest = () => applied.at(-1)?.after ?? template;
  const { namespace } = template.metadata;
  // Those of the namespace are matched against what the cluster-wide ones have made.
  for (const scope of namespace ? ['', namespace] : ['']) {
    for (const policy of inOrder(overrides.values(scope), latest())) {
      for (const [index, { targetCluster, overriders }] of rulesOf(policy).entries()) {
        if (!admits(targetCluster, cluster, release)) continue;
        const reference = { policy, rule: index + 1 };
        try {
          const after = apply(latest(), overriders) as Template;
          applied.push({ before: latest(), after, ...reference });
        } catch (error) {
          if (error instanceof Failure) return new OverrideFailure(reference, error);
          throw error;
        }
      }
    }
  }
  return applied;
}
