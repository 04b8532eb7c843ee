import { EXIT } from '../../cli/command.ts';
import type { Session } from '../../cli/session.ts';
import { Failure } from '../../base/errors.ts';
import {
  checkCustomizations,
  failuresOf,
  hasPassed,
  type CustomizationCheck,
} from '../../interpreter/check.ts';
import type { LintWarning } from '../../interpreter/lint/index.ts';
import { RULES } from '../../interpreter/rules.ts';
import { Runner } from '../../interpreter/runner.ts';
import { checkAsText, type CheckView } from '../../views/check.ts';
import { loadCustomizations } from './inputs.ts';
import { lintAll, printWarnings } from './lint.ts';
import type { InterpretFlags } from './options.ts';

function checkView({ customization, missing, rules }: CustomizationCheck): CheckView {
  return {
    source: customization.name || customization.location.file,
    target: customization.target,
    missing,
    rules: rules.map(({ rule, status, failure }) => ({ ...rule, status, failure })),
  };
}

function checkItem(check: CustomizationCheck, found: LintWarning[], isStrict: boolean) {
  const { name, location, target } = check.customization;
  const rules = check.rules.map(({ rule, status, failure }) => ({
    operation: rule.operation,
    field: rule.field,
    status,
    error: failure?.message,
    line: failure?.location?.line,
    hint: failure?.hint,
  }));
  const error = check.missing && `spec.target.${check.missing} is not set`;
  const warnings = found.map(({ location: { line }, ...warning }) => ({ ...warning, line }));
  const passed = hasPassed(check) && !(isStrict && warnings.length > 0);
  return { name, file: location.file, target, passed, error, rules, warnings };
}

export async function checkRules(names: string[], flags: InterpretFlags, session: Session) {
  const { printer } = session;
  const customizations = await loadCustomizations(names, flags, session);
  const rules = flags.operation ? [flags.operation] : RULES;
  const runner = new Runner(flags.lua, { warn: printer.warn });
  const checks = await checkCustomizations(runner, customizations, rules);
  const warnings = await lintAll(runner, checks, flags, session);
  await printWarnings(warnings.flat(), flags.strict, session);
  const items = checks.map((check, index) => checkItem(check, warnings[index] ?? [], flags.strict));

  const terminal = printer.terminal('stdout');
  if (flags.output) {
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
