// Parses, checks, matches and writes label selectors.
import { Failure } from '../base/errors.ts';

export interface SelectorRequirement {
  key: string;
  operator: string;
  values?: string[];
}

export interface LabelSelector {
  matchLabels?: Record<string, string>;
  matchExpressions?: SelectorRequirement[];
}

const NAME = /^[A-Za-z\d]([\w.-]{0,61}[A-Za-z\d])?$/;
const DNS_LABEL = /^[a-z\d]([a-z\d-]*[a-z\d])?$/;

export function isLabelKey(key: string): boolean {
  const slash = key.indexOf('/');
  if (slash === -1) return NAME.test(key);
  const prefix = key.slice(0, slash);
  const prefixIsValid = prefix.length <= 253 && prefix.split('.').every((p) => DNS_LABEL.test(p));
  return prefixIsValid && NAME.test(key.slice(slash + 1));
}

export const isLabelValue = (value: string) => value === '' || NAME.test(value);

export function requirementsOf(selector: LabelSelector): SelectorRequirement[] {
  const exact = Object.entries(selector.matchLabels ?? {}).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  return [...exact, ...(selector.matchExpressions ?? [])];
}

function requirementProblem({ key, operator, values = [] }: SelectorRequirement) {
  if (!isLabelKey(key)) return `"${key}" is not a valid label key`;
  const badValue = values.find((value) => !isLabelValue(value));
  if (badValue !== undefined) return `"${badValue}" is not a valid label value`;
  if (operator === 'In' || operator === 'NotIn') {
    return values.length === 0 ? `${operator} needs at least one value` : undefined;
  }
  if (operator === 'Exists' || operator === 'DoesNotExist') {
    return values.length > 0 ? `${operator} takes no values` : undefined;
  }
  return `"${operator}" is not one of In, NotIn, Exists and DoesNotExist`;
}

/** Why Kubernetes would refuse this selector, if it would. */
export function selectorProblem(selector: LabelSelector): string | undefined {
  return requirementsOf(selector).map(requirementProblem).find(Boolean);
}

export type Labels = Readonly<Record<string, string>>;

export function satisfies(labels: Labels, { key, operator, values = [] }: SelectorRequirement) {
  // What a map only inherits is no string, and so is never listed.
  const value = labels[key];
  const isListed = value !== undefined && values.includes(value);
  switch (operator) {
    case 'In':
      return isListed;
    case 'NotIn':
      return !isListed;
    case 'Exists':
      return value !== undefined && Object.hasOwn(labels, key);
    case 'DoesNotExist':
      return value === undefined || !Object.hasOwn(labels, key);
    default:
      return false;
  }
}

/** Writes a requirement as `-l` takes it. */
export function describeRequirement({ key, operator, values = [] }: SelectorRequirement): string {
  if (operator === 'Exists') return key;
  if (operator === 'DoesNotExist') return `!${key}`;
  if (values.length === 1 && operator === 'In') return `${key}=${values.join()}`;
  if (values.length === 1 && operator === 'NotIn') return `${key}!=${values.join()}`;
  return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
}

function parseRequirement(term: string): SelectorRequirement | undefined {
  const [, negation, bare] = /^(!?)\s*([^\s!=(),]+)$/.exec(term) ?? [];
  if (bare !== undefined) return { key: bare, operator: negation ? 'DoesNotExist' : 'Exists' };

  const equality = /^([^\s!=]+)\s*(!=|==?)\s*(\S*)$/.exec(term);
  const [, key, sign, list = ''] = equality ?? /^(\S+)\s+(in|notin)\s*\((.*)\)$/.exec(term) ?? [];
  if (key === undefined) return undefined;
  const operator = sign === '!=' || sign === 'notin' ? 'NotIn' : 'In';
  return { key, operator, values: list.split(',').map((value) => value.trim()) };
}

/** Reads `app=web,tier in (a,b),!canary`. */
export function parseSelector(text: string): SelectorRequirement[] {
  return text.split(/,(?![^(]*\))/).map((term) => {
    const requirement = parseRequirement(term.trim());
    const problem = requirement && requirementProblem(requirement);
    if (requirement && !problem) return requirement;
    throw new Failure(problem ?? `"${term}" is not a selector, such as app=web or tier in (a,b)`);
  });
}

export function matches(labels: Labels, selector: readonly SelectorRequirement[]): boolean {
  return selector.every((requirement) => satisfies(labels, requirement));
}

/** Undefined selects everything. */
export function describeSelector(
  selector: readonly SelectorRequirement[] = [],
): string | undefined {
  return selector.map(describeRequirement).join(',') || undefined;
}
