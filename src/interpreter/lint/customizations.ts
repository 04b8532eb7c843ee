// Lints checked customizations, against their targets' CRDs where those are given.
import { Failure, type Warn } from '../../base/errors.ts';
import type { Json } from '../../base/json.ts';
import type { CustomizationCheck } from '../check.ts';
import type { Runner } from '../runner.ts';
import { schemaOf } from './fields.ts';
import { knownNames, lint, type LintWarning } from './index.ts';

/** CRDs that fit none of the targets are an error, since no field would be checked. */
export function requireSchemas(checks: CustomizationCheck[], crds: Json[], warn: Warn): void {
  const targets = crds.length > 0 ? checks.map(({ customization }) => customization.target) : [];
  const lacking = targets
    .filter((target) => !schemaOf(crds, target))
    .map(({ apiVersion, kind }) => `--crd has no schema for ${apiVersion} ${kind}`);
  if (lacking.length === targets.length) {
    throw new Failure(lacking[0] ?? '--crd holds no CustomResourceDefinition');
  }
  for (const message of lacking) warn(message);
}

/** The warnings of each check, in the same order. */
export async function lintCustomizations(
  runner: Runner,
  checks: CustomizationCheck[],
  crds: Json[],
): Promise<LintWarning[][]> {
  const known = await knownNames(runner);
  return checks.map((check) => lint(check, known, crds));
}
