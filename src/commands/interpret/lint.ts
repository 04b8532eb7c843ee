import type { Session } from '../../cli/session.ts';
import { groupBy } from '../../base/collections.ts';
import { Failure } from '../../base/errors.ts';
import type { CustomizationCheck } from '../../interpreter/check.ts';
import { schemaOf } from '../../interpreter/lint/fields.ts';
import { knownNames, lint, type LintWarning } from '../../interpreter/lint/index.ts';
import type { LintCheck } from '../../interpreter/lint/walk.ts';
import type { Runner } from '../../interpreter/runner.ts';
import { readManifests } from '../../kube/files/manifests.ts';
import { count } from '../../base/text.ts';
import { describeFailure } from '../../terminal/failure.ts';
import { indent, line, toned } from '../../terminal/lines.ts';
import type { InterpretFlags } from './options.ts';

const SHOWN_OF_EACH = 3;

const NOUNS: Record<LintCheck, string> = {
  global: 'accidental global',
  undefined: 'undefined name',
  disabled: 'disabled function',
  swap: 'broken swap',
  return: 'missing return',
  field: 'unknown field',
};

/** The warnings of each check, in the same order. */
export async function lintAll(
  runner: Runner,
  checks: CustomizationCheck[],
  flags: InterpretFlags,
  { host, printer }: Session,
) {
  if (flags.lua !== 'karmada') return checks.map(() => []);
  const crds = (await readManifests(flags.crd, host)).map(({ value }) => value);
  const targets = crds.length > 0 ? checks.map(({ customization }) => customization.target) : [];
  const lacking = targets
    .filter((target) => !schemaOf(crds, target))
    .map(({ apiVersion, kind }) => `--crd has no schema for ${apiVersion} ${kind}`);
  if (flags.crd.length > 0 && lacking.length === targets.length) {
    throw new Failure(lacking[0] ?? '--crd holds no CustomResourceDefinition');
  }
  for (const message of lacking) printer.warn(message);
  const known = await knownNames(runner);
  return checks.map((check) => lint(check, known, crds));
}

const describe = (warning: LintWarning) =>
  describeFailure(warning) + (warning.hint ? `; ${warning.hint}` : '');

/** A terminal gets a few of each kind, so that they do not bury an error. */
export async function printWarnings(
  warnings: LintWarning[],
  showsAll: boolean,
  { printer }: Session,
): Promise<void> {
  if (!printer.terminal('stderr')) return warnings.map(describe).forEach(printer.warn);
  const groups = [...groupBy(warnings, ({ check }) => check)].flatMap(([check, own]) => {
    const shown = showsAll ? own : own.slice(0, SHOWN_OF_EACH);
    const more =
      shown.length < own.length
        ? [line(toned('muted', `… and ${own.length - shown.length} more, which --strict lists`))]
        : [];
    return [
      line(toned('warn', `Warning: ${count(own.length, NOUNS[check])}`)),
      ...indent([...shown.map((each) => line(describe(each))), ...more]),
    ];
  });
  await printer.lines('stderr', groups);
}
