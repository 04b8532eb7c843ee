// Chooses the cases of some suites, and runs them in order.
import { Failure, type Warn } from '../../base/errors.ts';
import type { Meter } from '../../base/meter.ts';
import type { Customization } from '../customization.ts';
import { Runner } from '../runner.ts';
import type { TestCase } from './cases.ts';
import type { Coverage } from './coverage.ts';
import { runCase, type CaseResult } from './run-case.ts';
import type { Suite } from './suites.ts';

export interface SelectedCase {
  testCase: TestCase;
  customizations: Customization[];
}

export interface RunOptions {
  coverage?: Coverage;
  meter: Meter;
}

export interface TestRun {
  results: CaseResult[];
  /** What the scripts printed. Like the warnings, it is held so as not to break into progress. */
  printed: string;
  warnings: string[];
}

export function selectCases(suites: Suite[], pattern: RegExp | undefined): SelectedCase[] {
  const selected = suites.flatMap(({ customizations, cases }) =>
    cases
      .filter(({ name }) => pattern?.test(name) ?? true)
      .map((testCase) => ({ customizations, testCase })),
  );
  if (selected.length === 0) throw new Failure(`no case has a name that matches ${pattern}`);
  return selected;
}

export async function runCases(
  selected: SelectedCase[],
  { coverage, meter }: RunOptions,
): Promise<TestRun> {
  const run: TestRun = { results: [], printed: '', warnings: [] };
  const warn: Warn = (message) => void run.warnings.push(message);
  const print = (text: string) => void (run.printed += text);
  const runner = new Runner('karmada', { warn, print, reached: coverage?.record });
  run.results = await meter.map('Running cases', selected, ({ customizations, testCase }) =>
    runCase(runner, customizations, testCase, warn),
  );
  return run;
}
