// `interpret --check`: loads and lints each rule, and runs none.
import { Failure } from '../../base/errors.ts';
import { EXIT } from '../../cli/command.ts';
import type { Session } from '../../cli/session.ts';
import {
  checkCustomizations,
  failuresOf,
  hasPassed,
  type CustomizationCheck,
} from '../../interpreter/check.ts';
import { lintCustomizations, requireSchemas } from '../../interpreter/lint/customizations.ts';
import { RULES } from '../../interpreter/rules.ts';
import { Runner } from '../../interpreter/runner.ts';
import { replacementNote } from '../../interpreter/replacement.ts';
import { readManifests } from '../../kube/files/manifests.ts';
import { checkAsText, checkItem, checkView } from '../../views/check.ts';
import { describeLintWarning, lintLines } from '../../views/lint.ts';
import { loadCustomizations } from './inputs.ts';
import type { InterpretFlags } from './options.ts';

export async function lintAndWarn(
  runner: Runner,
  checks: CustomizationCheck[],
  flags: Pick<InterpretFlags, 'crd' | 'strict'>,
  { host, printer }: Session,
) {
  const crds = (await readManifests(flags.crd, host)).map(({ value }) => value);
  if (flags.crd.length > 0) requireSchemas(checks, crds, printer.warn);
  const warnings = await lintCustomizations(runner, checks, crds);
  const all = warnings.flat();
  if (printer.terminal('stderr')) await printer.lines('stderr', lintLines(all, flags.strict));
  else all.map(describeLintWarning).forEach(printer.warn);
  return warnings;
}

export async function checkRules(names: string[], flags: InterpretFlags, session: Session) {
  const { printer } = session;
  const isLinted = flags.lua === 'karmada';
  // The lint has its own warning of an ignored field.
  const warnOfField = isLinted ? () => {} : printer.warn;
  const customizations = await loadCustomizations(names, flags, session, warnOfField);
  const rules = flags.operation ? [flags.operation] : RULES;
  const runner = new Runner(flags.lua, { warn: printer.warn });
  const checks = await checkCustomizations(runner, customizations, rules);
  const warnings = isLinted ? await lintAndWarn(runner, checks, flags, session) : [];
  for (const { target, scripts } of customizations) {
    const operations = rules.map(({ operation }) => operation).filter((each) => scripts.has(each));
    const note = replacementNote(target, operations);
    if (note) printer.remark(note);
  }

  const terminal = printer.terminal('stdout');
  if (flags.output) {
    const items = checks.map((check, at) => checkItem(check, warnings[at] ?? [], flags.strict));
    printer.items(flags.output, items);
  } else if (terminal) {
    const { printCheckTables } = await import('../../views/check-table.tsx');
    await printCheckTables(checks.map(checkView), terminal);
  } else {
    printer.text('stdout', checkAsText(checks.map(checkView)));
    for (const failure of checks.flatMap(failuresOf)) printer.failure(failure);
  }
  if (flags.strict && warnings.flat().length > 0) {
    throw new Failure('--strict allows no lint warning');
  }
  return checks.every(hasPassed) ? EXIT.success : EXIT.failure;
}
