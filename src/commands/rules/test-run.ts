// One run of `rules test`: runs the cases, then prints and writes what the flags ask for.
import path from 'node:path';
import { sumOf } from '../../base/collections.ts';
import { count } from '../../base/text.ts';
import { tuneForFleet } from '../../base/tuning.ts';
import { EXIT } from '../../cli/command.ts';
import type { Printer } from '../../cli/printer.ts';
import type { Session } from '../../cli/session.ts';
import {
  asLcov,
  Coverage,
  requireCoverage,
  type RuleCoverage,
} from '../../interpreter/testing/coverage.ts';
import type { CaseResult } from '../../interpreter/testing/run-case.ts';
import { runCases, selectCases } from '../../interpreter/testing/run-suites.ts';
import { readSuites, type SuiteFiles } from '../../interpreter/testing/suites.ts';
import { coverageItem, coverageLines } from '../../views/rules-coverage.ts';
import { asJunit } from '../../views/rules-junit.ts';
import { caseItem, noOutputWarnings, resultLines } from '../../views/rules-test.ts';
import type { TestFlags } from './test-flags.ts';

// Characters of cases. So many keep as much code busy as a fleet does.
const LARGE_SUITES = 100_000;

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
  const sources = files.flatMap(({ cases }) => cases);
  if (sumOf(sources, ({ text }) => text.length) > LARGE_SUITES) tuneForFleet();
  const suites = await readSuites(files, host);
  const run = await runCases(selectCases(suites, flags.run), { coverage, meter: host.meter });
  printer.text('stderr', run.printed);
  run.warnings.forEach(printer.warn);
  let { results } = run;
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
