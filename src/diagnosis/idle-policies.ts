// The policies that select nothing.
import type { Workload } from '../karmada/api/binding.ts';
import { describeObject, type OverridePolicy, type Policy } from '../karmada/api/policy.ts';
import { isClaimedBy } from '../propagation/claim.ts';
import { describeNearestTemplate } from '../propagation/near-misses.ts';
import { idOfObject } from '../propagation/object-map.ts';
import { selects } from '../propagation/selectors.ts';
import type { StateReader } from '../propagation/state/reader.ts';
import { referenceTo, type Template } from '../propagation/templates.ts';

export interface IdlePolicy {
  policy: Workload;
  message: string;
  hint?: string;
}

/** A cluster-wide policy can be judged only against the whole fleet. */
export function idlePolicies(reader: StateReader): IdlePolicy[] {
  const { state, scope } = reader;
  const all: (Policy | OverridePolicy)[] = [
    ...state.policies.values(),
    ...state.overrides.values(),
  ];
  const hasUnknownLabels = (template: Template) =>
    state.standIns.get(idOfObject(template))?.hasLabels === false;
  return all.flatMap((policy) => {
    const { resourceSelectors: selectors = [] } = policy.spec;
    const { namespace } = policy.metadata;
    if (
      (scope && !namespace) ||
      selectors.length === 0 ||
      selectors.some((each) => reader.gapIn(each))
    ) {
      return [];
    }
    const templates = state.templates.values(namespace);
    if (
      templates.some(
        (each) => selects(policy, each) || (hasUnknownLabels(each) && isClaimedBy(each, policy)),
      )
    ) {
      return [];
    }
    const hint = describeNearestTemplate(selectors, state.templates.values());
    return {
      policy: referenceTo(policy),
      message: `${describeObject(policy)} selects nothing`,
      hint,
    };
  });
}
