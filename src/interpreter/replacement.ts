// A customization takes the place of the rules that Karmada comes with.
import { shippedRule } from '../karmada/api/shipped-rules.ts';
import type { CustomizationTarget } from './customization.ts';
import type { Operation } from './rules.ts';

/** Says which of Karmada's own rules would no longer run, if any. */
export function replacementNote(
  target: CustomizationTarget,
  operations: readonly Operation[],
): string | undefined {
  const replaced = operations.filter((operation) => shippedRule(target, operation));
  const origin = replaced[0] && shippedRule(target, replaced[0]);
  if (!origin) return undefined;
  const rules = `Karmada's ${origin} ${replaced.join(', ')}`;
  return `these rules replace ${rules} for every ${target.apiVersion} ${target.kind}`;
}
