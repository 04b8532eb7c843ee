// What `interpret --check` says of each customization, as JSON and as karmadactl's text.
import { describeFailure, type Failure } from '../base/errors.ts';
import { hasPassed, type CustomizationCheck, type RuleCheck } from '../interpreter/check.ts';
import type { LintWarning } from '../interpreter/lint/index.ts';
import { shippedRule } from '../karmada/api/shipped-rules.ts';
import { escapeLine } from '../terminal/escape.ts';
import { lintWarningItem, type LintWarningItem } from './lint.ts';

export interface RuleRow {
  operation: string;
  field: string;
  status: 'PASS' | 'ERROR' | 'UNSET';
  failure?: Failure;
}

export interface CheckView {
  source: string;
  target: { apiVersion: string; kind: string };
  /** The part of the target that is not set. */
  missing?: string;
  rules: RuleRow[];
}

export interface RuleCheckItem {
  operation: string;
  field: string;
  status: 'PASS' | 'ERROR' | 'UNSET';
  error?: string;
  line?: number;
  hint?: string;
  /** The rule of Karmada's own that this one takes the place of. */
  replaces?: 'built-in' | 'bundled';
}

export interface CheckItem {
  name: string;
  file: string;
  target: { apiVersion: string; kind: string };
  passed: boolean;
  error?: string;
  rules: RuleCheckItem[];
  warnings: LintWarningItem[];
}

export const CHECK_TONES = { PASS: 'good', ERROR: 'bad', UNSET: 'muted' } as const;

const GAP = 3;

export function checkView({ customization, missing, rules }: CustomizationCheck): CheckView {
  return {
    source: customization.name || customization.location.file,
    target: customization.target,
    missing,
    rules: rules.map(({ rule, status, failure }) => ({ ...rule, status, failure })),
  };
}

function ruleCheckItem(
  { rule, status, failure }: RuleCheck,
  target: CheckView['target'],
): RuleCheckItem {
  return {
    operation: rule.operation,
    field: rule.field,
    status,
    error: failure?.message,
    line: failure?.location?.line,
    hint: failure?.hint,
    replaces: status === 'UNSET' ? undefined : shippedRule(target, rule.operation),
  };
}

export function checkItem(
  check: CustomizationCheck,
  warnings: LintWarning[],
  isStrict: boolean,
): CheckItem {
  const { name, location, target } = check.customization;
  return {
    name,
    file: location.file,
    target: { apiVersion: target.apiVersion, kind: target.kind },
    passed: hasPassed(check) && !(isStrict && warnings.length > 0),
    error: check.missing && `spec.target.${check.missing} is not set`,
    rules: check.rules.map((each) => ruleCheckItem(each, target)),
    warnings: warnings.map(lintWarningItem),
  };
}

/** karmadactl's table, misspellings included, because scripts read it. */
export function checkAsText(checks: CheckView[]): string {
  const lines: string[] = [];
  // Its column only ever widens, from one customization to the next.
  let width = 0;
  for (const { source, target, missing, rules } of checks) {
    lines.push('-'.repeat(35), `SOURCE: ${source}`);
    if (missing) {
      lines.push(`target.${missing} no set`);
      continue;
    }
    const heading = `TARGET: ${target.apiVersion} ${target.kind}`;
    width = Math.max(width, heading.length + GAP);
    lines.push(heading.padEnd(width), 'RULERS:');
    width = Math.max(width, ...rules.map(({ operation }) => `    ${operation}:`.length + GAP));
    for (const { operation, status, failure } of rules) {
      const detail = failure ? `: ${describeFailure(failure)}` : '';
      lines.push(`    ${operation}:`.padEnd(width) + status + detail);
    }
  }
  return lines.map((text) => `${escapeLine(text)}\n`).join('');
}
