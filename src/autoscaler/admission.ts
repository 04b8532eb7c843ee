// What Karmada's webhook has against a FederatedHPA. It checks one after filling in the defaults.
import { describePath, type Path } from '../base/json.ts';
import { parseQuantity } from '../kube/quantity.ts';
import { isLabelKey } from '../kube/labels.ts';
import { DNS_LABEL, metadataViolations, PATH_SEGMENT } from '../propagation/admission/template.ts';
import {
  valuesMatching,
  unknownChoices,
  violationIf,
  type Violation,
} from '../propagation/admission/violation.ts';
import { EXTERNAL_IN_SPEC, sourceField } from './calculator/metrics.ts';
import type { Autoscaler, MetricSpec } from './schemas.ts';

const SOURCES = ['object', 'pods', 'resource', 'containerResource'] as const;
const TARGETS = SOURCES.map((source) => `spec.metrics.*.${source}.target`);
const RULES = ['spec.behavior.scaleUp', 'spec.behavior.scaleDown'];

const under = (parents: string[], ...fields: string[]) =>
  parents.flatMap((parent) => fields.map((field) => `${parent}.${field}`));

interface FieldRule {
  patterns: string[];
  allows: (value: unknown) => boolean;
  problem: string;
}

function range(patterns: string[], least: number, most = Infinity): FieldRule {
  return {
    patterns,
    allows: (value) => Number(value) >= least && Number(value) <= most,
    problem: most === Infinity ? `must be at least ${least}` : `must be from ${least} to ${most}`,
  };
}

function isContainerResource(name: string): boolean {
  const isStandard = /^(cpu|memory|ephemeral-storage|hugepages-.*)$/.test(name);
  return isLabelKey(name) && (isStandard || name.includes('/'));
}

const FIELD_RULES: FieldRule[] = [
  range(['spec.minReplicas', ...under(TARGETS, 'averageUtilization')], 1),
  range(under(RULES, 'stabilizationWindowSeconds'), 0, 3600),
  range(under(RULES, 'policies.*.value'), 1),
  range(under(RULES, 'policies.*.periodSeconds'), 1, 1800),
  {
    patterns: under(RULES, 'policies'),
    allows: (policies) => Array.isArray(policies) && policies.length > 0,
    problem: 'must hold a policy, or be left out',
  },
  {
    patterns: under(TARGETS, 'value', 'averageValue'),
    allows: (amount) => parseQuantity(String(amount)).nanos > 0n,
    problem: 'must be above zero',
  },
  {
    patterns: [
      ...under(['spec.scaleTargetRef', 'spec.metrics.*.object.describedObject'], 'kind', 'name'),
      ...under(['spec.metrics.*.object', 'spec.metrics.*.pods'], 'metric.name'),
    ],
    allows: (name) => PATH_SEGMENT.test(String(name)),
    problem: 'must be a name without / or %',
  },
  { patterns: ['spec.metrics.*.resource.name'], allows: Boolean, problem: 'is empty' },
  {
    patterns: ['spec.metrics.*.containerResource.name'],
    allows: (name) => isContainerResource(String(name)),
    problem: 'is not a resource that a container can request',
  },
  {
    patterns: ['spec.metrics.*.containerResource.container'],
    allows: (name) => DNS_LABEL.test(String(name)),
    problem: 'is not a valid name',
  },
];

const choices = (patterns: string[], ...values: string[]) =>
  Object.fromEntries(patterns.map((pattern) => [pattern, values]));

const CHOICES = {
  ...choices(under(TARGETS, 'type'), 'Utilization', 'Value', 'AverageValue'),
  ...choices(under(RULES, 'selectPolicy'), 'Max', 'Min', 'Disabled'),
  ...choices(under(RULES, 'policies.*.type'), 'Pods', 'Percent'),
};

function metricViolations(metric: MetricSpec, path: Path): Violation[] {
  if (metric.type === 'External') return [{ path, problem: EXTERNAL_IN_SPEC }];
  const own = sourceField(metric.type);
  const strays = SOURCES.flatMap((source) =>
    violationIf(
      source !== own && metric[source],
      [...path, source],
      `does not go with the type ${metric.type}`,
    ),
  );
  const { value, averageValue, averageUtilization } = metric[own]?.target ?? {};
  const given = (...amounts: unknown[]) => amounts.filter((each) => each !== undefined).length;
  const needs = (isMet: boolean, what: string) => [
    ...strays,
    ...violationIf(!isMet, [...path, own, 'target'], `needs ${what}`),
  ];
  if (metric.type === 'Pods') return needs(given(averageValue) === 1, 'averageValue');
  if (metric.type === 'Object') {
    return needs(given(value, averageValue) > 0, 'value or averageValue');
  }
  return needs(
    given(averageUtilization, averageValue) === 1,
    'either averageUtilization or averageValue, and not both',
  );
}

function violationsOf(autoscaler: Autoscaler): Violation[] {
  const { minReplicas = 1, maxReplicas, metrics = [] } = autoscaler.spec;
  const fewest = Math.max(minReplicas, 1);
  return [
    ...metadataViolations(autoscaler),
    ...FIELD_RULES.flatMap(({ patterns, allows, problem }) =>
      patterns
        .flatMap((pattern) => valuesMatching(autoscaler, pattern))
        .flatMap(({ path, value }) => violationIf(!allows(value), path, problem)),
    ),
    ...violationIf(maxReplicas < fewest, ['spec', 'maxReplicas'], `must be at least ${fewest}`),
    ...unknownChoices(autoscaler, CHOICES),
    ...metrics.flatMap((metric, at) => metricViolations(metric, ['spec', 'metrics', at])),
  ];
}

export function refusalWarnings(autoscaler: Autoscaler): string[] {
  return violationsOf(autoscaler).map(
    ({ path, problem }) =>
      `Karmada's webhook would refuse this FederatedHPA: ${describePath(path)} ${problem}`,
  );
}
