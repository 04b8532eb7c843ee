// One run of `rules test`: runs the cases, then prints and writes what the flags ask for.
import path from 'node:path';
import { count } from '../../base/text.ts';
import { EXIT } from '../../cli/command.ts';
import { openProgress } from '../../cli/interaction.ts';
import type { Printer } from '../../cli/printer.ts';
import type { Session } from '../../cli/session.ts';
import {
  asLcov,
  Coverage,
  requireCoverage,
  type RuleCoverage,
} from '../../interpreter/testing/coverage.ts';
import type { CaseResult } from '../../interpreter/testing/run-case.ts';
import { runCases, selectCases, type SelectedCase } from '../../interpreter/testing/run-suites.ts';
import { readSuites, type SuiteFiles } from '../../interpreter/testing/suites.ts';
import { coverageItem, coverageLines } from '../../views/rules-coverage.ts';
import { asJunit } from '../../views/rules-junit.ts';
import { caseItem, noOutputWarnings, progressLine, resultLines } from '../../views/rules-test.ts';
import type { TestFlags } from './test-flags.ts';

const CASES_BETWEEN_FRAMES = 25;

async function runWithProgress(
  selected: SelectedCase[],
  coverage: Coverage | undefined,
  session: Session,
): Promise<CaseResult[]> {
  const { printer, host } = session;
  const progress = await openProgress(session);
  const { results, printed, warnings } = await runCases(selected, {
    coverage,
    signal: host.signal,
    onStart(testCase, index) {
      if (index % CASES_BETWEEN_FRAMES !== 0) return;
      progress.waiting([progressLine(testCase, index, selected.length)]);
    },
  }).finally(() => progress.close());
  printer.text('stderr', printed);
  warnings.forEach(printer.warn);
  return results;
}

async function printResults(
  results: CaseResult[],
  covered: RuleCoverage[] | undefined,
  output: TestFlags['output'],
  printer: Printer,
): Promise<void> {
  noOutputWarnings(results).forEach(printer.warn);
  if (output === 'json' || output === 'yaml') {
    return printer.items(output, results.map(caseItem), { coverage: covered?.map(coverageItem) });
  }
  if (output === 'junit') printer.text('stdout', asJunit(results));
  const summary = [...(covered ? coverageLines(covered) : []), ...resultLines(results)];
  await printer.lines(output ? 'stderr' : 'stdout', summary);
}

export async function testOnce(
  files: SuiteFiles[],
  flags: TestFlags,
  session: Session,
): Promise<number> {
  const { printer, host } = session;
  const { coverageFile, minCoverage } = flags;
  const needsCoverage = flags.coverage || coverageFile !== undefined || minCoverage !== undefined;
  const coverage = needsCoverage ? new Coverage() : undefined;
  const suites = readSuites(files, printer.warn);
  let results = await runWithProgress(selectCases(suites, flags.run), coverage, session);
  if (flags.update) {
    const { afterUpdate, updateCases } = await import('../../interpreter/testing/update.ts');
    printer.note(`Updated ${count(await updateCases(results, host), 'case')}.`);
    results = results.map(afterUpdate);
  }

  const covered = coverage?.of(suites.flatMap(({ customizations }) => customizations));
  await printResults(results, covered, flags.output, printer);
  if (covered && coverageFile) {
    const { replaceFile } = await import('../../kube/files/write.ts');
    await replaceFile(path.resolve(host.cwd, coverageFile), asLcov(covered));
  }
  if (covered && minCoverage !== undefined) requireCoverage(covered, minCoverage);
  return results.every(({ passed }) => passed) ? EXIT.success : EXIT.failure;
}
