// Checks that each rule's script loads, and that no two customizations conflict.
import { describeLocation, Failure, catchFailure } from '../base/errors.ts';
import { isSameType } from '../kube/kinds.ts';
import type { Customization } from './customization.ts';
import type { Rule } from './rules.ts';
import type { Runner } from './runner.ts';

export interface RuleCheck {
  rule: Rule;
  status: 'PASS' | 'ERROR' | 'UNSET';
  failure?: Failure;
}

export interface CustomizationCheck {
  customization: Customization;
  /** The part of the target that is not set. No rule is checked then. */
  missing?: 'kind' | 'apiVersion';
  rules: RuleCheck[];
}

export function failuresOf({ customization, missing, rules }: CustomizationCheck): Failure[] {
  const { location } = customization;
  if (missing) return [new Failure(`spec.target.${missing} is not set`, { location })];
  return rules.flatMap(({ failure }) => failure ?? []);
}

export function hasPassed(check: CustomizationCheck): boolean {
  return failuresOf(check).length === 0;
}

export async function checkCustomizations(
  runner: Runner,
  customizations: Customization[],
  rules: readonly Rule[],
): Promise<CustomizationCheck[]> {
  const checks: CustomizationCheck[] = [];
  for (const customization of customizations) {
    const missing = (['kind', 'apiVersion'] as const).find((key) => !customization.target[key]);
    const checked: RuleCheck[] = [];
    for (const rule of missing ? [] : rules) {
      checked.push(await checkRule(runner, customization, rule, customizations));
    }
    checks.push({ customization, missing, rules: checked });
  }
  return checks;
}

async function checkRule(
  runner: Runner,
  customization: Customization,
  rule: Rule,
  all: Customization[],
): Promise<RuleCheck> {
  const script = customization.scripts.get(rule.operation);
  if (!script) return { rule, status: 'UNSET' };
  const failure =
    (await catchFailure(runner.load(script, rule))) ?? conflict(customization, rule, all);
  return failure ? { rule, status: 'ERROR', failure } : { rule, status: 'PASS' };
}

/** Karmada's webhook admits only one of two customizations that script the same operation. */
function conflict(own: Customization, { operation }: Rule, all: Customization[]) {
  if (operation === 'InterpretDependency') return undefined;
  const other = all.find(
    ({ name, target, scripts }) =>
      name !== own.name && isSameType(target, own.target) && scripts.has(operation),
  );
  const otherScript = other?.scripts.get(operation);
  if (!other || !otherScript) return undefined;
  const where = describeLocation(otherScript.locate());
  return new Failure(`"${other.name}" (${where}) also scripts ${operation} for this target`, {
    location: own.scripts.get(operation)?.locate(),
    hint: 'Karmada admits only the first of the two; keep the rule in one of them',
  });
}
