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
  const badValue = values.find((value) => value !== '' && !NAME.test(value));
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
