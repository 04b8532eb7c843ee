// What Karmada refuses in an override policy, once its defaults are filled in.
import { fieldAt, mapAt, textAt } from '../../base/json.ts';
import type { OverridePolicy } from '../../karmada/api/policy.ts';
import type { Release } from '../../karmada/api/releases.ts';
import { isLabelKey, isLabelValue } from '../../kube/labels.ts';
import { isPointer } from '../overrides/json-patch.ts';
import {
  affinityViolations,
  foreignSelectors,
  valuesMatching,
  unknownChoices,
  violationIf,
  type Violation,
} from './violation.ts';

const RULE = 'spec.overrideRules.*';
const OPERATORS = ['add', 'remove', 'replace'];

function choicesUnder(overriders: string): Record<string, string[]> {
  const all = ['imageOverrider', 'labelsOverrider', 'annotationsOverrider', 'plaintext'];
  const patches = ['fieldOverrider.*.json', 'fieldOverrider.*.yaml'];
  return {
    ...Object.fromEntries(
      [...all, ...patches].map((list) => [`${overriders}.${list}.*.operator`, OPERATORS]),
    ),
    [`${overriders}.commandOverrider.*.operator`]: ['add', 'remove'],
    [`${overriders}.argsOverrider.*.operator`]: ['add', 'remove'],
    [`${overriders}.imageOverrider.*.component`]: ['Registry', 'Repository', 'Tag'],
  };
}

type Check = (value: unknown, release: Release) => string | false | undefined;

const pointer: Check = (value) => !isPointer(String(value)) && 'must begin with /';

function labelsProblem(overrider: unknown, checksValues: boolean) {
  if (!fieldAt(overrider, 'value')) return 'needs a value';
  const entries = Object.entries(mapAt(overrider, 'value'));
  // An annotation's key may have capitals in its prefix.
  const [badKey] =
    entries.find(([key]) => !isLabelKey(checksValues ? key : key.toLowerCase())) ?? [];
  if (badKey !== undefined) return `has the invalid key "${badKey}"`;
  const [owner] = entries.find(([, text]) => checksValues && !isLabelValue(text as string)) ?? [];
  return owner && `has an invalid value for the label ${owner}`;
}

const patchValue: Check = (patch) => {
  const hasValue = fieldAt(patch, 'value') !== undefined;
  if (textAt(patch, 'operator') === 'remove') return hasValue && 'removes, and so takes no value';
  return !hasValue && 'needs a value';
};

const oneFormat: Check = (overrider, release) => {
  const { length } = ['json', 'yaml'].filter((format) => fieldAt(overrider, format));
  const isRefused = length === 2 || (length === 0 && release.refusesEmptyFieldOverriders);
  return isRefused && 'needs either json or yaml';
};

/** By their patterns under a rule's overriders. */
const CHECKS: [string, Check][] = [
  ['labelsOverrider.*', (each) => labelsProblem(each, true)],
  ['annotationsOverrider.*', (each) => labelsProblem(each, false)],
  ['imageOverrider.*.predicate.path', pointer],
  ['fieldOverrider.*.fieldPath', pointer],
  ['fieldOverrider.*', oneFormat],
  ...['json', 'yaml'].flatMap((format): [string, Check][] => [
    [`fieldOverrider.*.${format}.*.subPath`, pointer],
    [`fieldOverrider.*.${format}.*`, patchValue],
  ]),
];

export function overridePolicyViolations(policy: OverridePolicy, release: Release): Violation[] {
  const { overrideRules, targetCluster, overriders = {} } = policy.spec;
  const hasOlderOverriders = Object.keys(overriders).some((key) => key !== 'fieldOverrider');
  return [
    ...(release.refusesForeignSelectors ? foreignSelectors(policy) : []),
    ...violationIf(
      overrideRules && targetCluster,
      ['spec', 'targetCluster'],
      'cannot go with overrideRules',
    ),
    ...violationIf(
      overrideRules && hasOlderOverriders,
      ['spec', 'overriders'],
      'cannot go with overrideRules',
    ),
    ...(overrideRules ?? []).flatMap((rule, at) =>
      violationIf(!rule.overriders, ['spec', 'overrideRules', at], 'needs overriders'),
    ),
    ...['spec', RULE].flatMap((rule) => [
      ...unknownChoices(policy, choicesUnder(`${rule}.overriders`)),
      ...affinityViolations(policy, `${rule}.targetCluster`),
    ]),
    ...CHECKS.flatMap(([pattern, check]) =>
      valuesMatching(policy, `${RULE}.overriders.${pattern}`).flatMap(({ path, value }) => {
        const problem = check(value, release);
        return problem ? [{ path, problem }] : [];
      }),
    ),
  ];
}
