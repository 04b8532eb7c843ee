// What an API server or Karmada's webhook has against an object, and the checks that policies share.
import { fieldAt, listAt, type Path } from '../../base/json.ts';
import { didYouMean } from '../../base/text.ts';
import type { Affinity } from '../../karmada/api/placement.ts';
import type { OverridePolicy, Policy } from '../../karmada/api/policy.ts';

export interface Violation {
  path: Path;
  /** Follows the path, as in "is missing". */
  problem: string;
  hint?: string;
}

/** None unless the condition holds. */
export function violationIf(condition: unknown, path: Path, problem: string): Violation[] {
  return condition ? [{ path, problem }] : [];
}

/** Each value at a dotted pattern, with its path. A `*` stands for every item of a list. */
export function valuesMatching(root: unknown, pattern: string): { path: Path; value: unknown }[] {
  return pattern.split('.').reduce(
    (places, step) =>
      places.flatMap(({ path, value }) => {
        if (step === '*') {
          return listAt(value).map((item, at) => ({ path: [...path, at], value: item }));
        }
        const field = fieldAt(value, step);
        return field === undefined ? [] : [{ path: [...path, step], value: field }];
      }),
    [{ path: [] as Path, value: root }],
  );
}

/** The fields that hold something other than one of their choices. */
export function unknownChoices(
  root: unknown,
  choicesByPattern: Record<string, string[]>,
): Violation[] {
  return Object.entries(choicesByPattern).flatMap(([pattern, choices]) =>
    valuesMatching(root, pattern)
      .filter(({ value }) => !choices.includes(String(value)))
      .map(({ path, value }) => ({
        path,
        problem: `must be one of ${choices.join(', ')}, and is "${String(value)}"`,
        hint: didYouMean(String(value), choices),
      })),
  );
}

export function affinityViolations(root: unknown, pattern: string): Violation[] {
  const terms = `${pattern}.fieldSelector.matchExpressions.*`;
  return unknownChoices(root, {
    [`${terms}.key`]: ['provider', 'region', 'zone'],
    [`${terms}.operator`]: ['In', 'NotIn'],
  });
}

export const isUnrestricted = ({ labelSelector, fieldSelector, clusterNames, exclude }: Affinity) =>
  !labelSelector && !fieldSelector && !clusterNames && !exclude;

export function foreignSelectors({ metadata, spec }: Policy | OverridePolicy): Violation[] {
  return (spec.resourceSelectors ?? []).flatMap(({ namespace }, at) =>
    violationIf(
      metadata.namespace && namespace !== metadata.namespace,
      ['spec', 'resourceSelectors', at, 'namespace'],
      `must be the policy's own namespace, ${metadata.namespace}`,
    ),
  );
}
