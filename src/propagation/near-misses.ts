// Why a resource selector does not match a template that it was probably meant for.
import { nearest } from '../base/text.ts';
import {
  describeObject,
  type OverridePolicy,
  type Policy,
  type ResourceSelector,
} from '../karmada/api/policy.ts';
import { describeRequirement, requirementsOf, satisfies, selectorProblem } from '../kube/labels.ts';
import type { KubeObject } from '../kube/objects.ts';

export interface NearMiss {
  /** Lower is nearer. */
  distance: number;
  /** As in "selects the name wbe". The subject is the policy. */
  difference: string;
}

function labelMisses(
  { name, labelSelector }: ResourceSelector,
  { metadata }: KubeObject,
): NearMiss[] {
  if (name || !labelSelector) return [];
  const problem = selectorProblem(labelSelector);
  if (problem) return [{ distance: 1, difference: `has an invalid label selector: ${problem}` }];
  const { labels = {} } = metadata;
  const unmet = requirementsOf(labelSelector).filter((each) => !satisfies(labels, each));
  return unmet.map((requirement) => {
    const key = nearest(requirement.key, Object.keys(labels));
    const value = key === undefined ? undefined : labels[key];
    const isMisspelt =
      value !== undefined && nearest(value, requirement.values ?? []) !== undefined;
    const has =
      key === undefined ? 'which the workload lacks' : `and the workload has ${key}=${value}`;
    const distance = isMisspelt ? 1 : 3 + Number(key === undefined);
    return {
      distance,
      difference: `asks for the label ${describeRequirement(requirement)}, ${has}`,
    };
  });
}

/** Undefined unless one thing alone keeps them apart, and that looks like a slip. */
function nearMissOf(selector: ResourceSelector, template: KubeObject): NearMiss | undefined {
  const { apiVersion, kind, namespace, name } = selector;
  const { metadata } = template;
  if (!nearest(kind, [template.kind]) || (name && !nearest(name, [metadata.name]))) {
    return undefined;
  }
  const misses = [
    kind !== template.kind && { distance: 1, difference: `selects the kind ${kind}` },
    apiVersion !== template.apiVersion && {
      distance: 1,
      difference: `selects apiVersion ${apiVersion}, and the workload has ${template.apiVersion}`,
    },
    name && name !== metadata.name && { distance: 1, difference: `selects the name ${name}` },
    namespace &&
      namespace !== metadata.namespace && {
        distance: name || selector.labelSelector ? 2 : 5,
        difference: `selects only in the namespace ${namespace}`,
      },
    ...labelMisses(selector, template),
  ].filter((miss) => typeof miss === 'object');
  return misses.length === 1 ? misses[0] : undefined;
}

export interface Missed<T> extends NearMiss {
  subject: T;
}

/** A broad selector in another namespace is no slip. */
const FARTHEST = 4;

const nearestFirst = <T>(misses: Missed<T>[]) =>
  misses.filter(({ distance }) => distance <= FARTHEST).sort((a, b) => a.distance - b.distance);

/** The policies that come close to selecting a template. */
export function policiesNear<P extends Policy | OverridePolicy>(
  template: KubeObject,
  policies: readonly P[],
): Missed<P>[] {
  const misses = policies.flatMap((subject) => {
    const own = (subject.spec.resourceSelectors ?? []).flatMap(
      (selector) => nearMissOf(selector, template) ?? [],
    );
    return nearestFirst(own.map((miss) => ({ ...miss, subject }))).slice(0, 1);
  });
  return nearestFirst(misses);
}

/** Names the template that some selectors come closest to. */
export function describeNearestTemplate(
  selectors: readonly ResourceSelector[],
  templates: readonly KubeObject[],
): string | undefined {
  const misses = templates.flatMap((subject) =>
    selectors.flatMap((selector) => {
      const miss = nearMissOf(selector, subject);
      return miss ? { ...miss, subject } : [];
    }),
  );
  const [best] = nearestFirst(misses);
  return (
    best && `the nearest is ${describeObject(best.subject)}, but the policy ${best.difference}`
  );
}
