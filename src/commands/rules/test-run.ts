// One run of `rules test`.
import path from 'node:path';
import { yieldToEventLoop } from '../../base/clock.ts';
import { describeLocation, Failure } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import { EXIT } from '../../cli/command.ts';
import { openProgress } from '../../cli/interaction.ts';
import type { Session } from '../../cli/session.ts';
import { Runner } from '../../interpreter/runner.ts';
import { asLcov, Coverage, percentCovered } from '../../interpreter/testing/coverage.ts';
import { runCase, type CaseResult } from '../../interpreter/testing/run-case.ts';
import { readSuites, type Suite, type SuiteFiles } from '../../interpreter/testing/suites.ts';
import { line } from '../../terminal/lines.ts';
import {
  asJunit,
  caseItem,
  coverageItem,
  coverageLines,
  resultLines,
} from '../../views/rules-test.ts';
import type { TestFlags } from './test.ts';

const CASES_BETWEEN_FRAMES = 25;

async function runCases(
  suites: Suite[],
  pattern: RegExp | undefined,
  coverage: Coverage | undefined,
  session: Session,
) {
  const chosen = suites.flatMap(({ customizations, cases }) =>
    cases
      .filter(({ name }) => pattern?.test(name) ?? true)
      .map((testCase) => ({ customizations, testCase })),
  );
  if (chosen.length === 0) throw new Failure(`no case has a name that matches ${pattern}`);
  // Held back, so that nothing is written into the progress line.
  const remarks: string[] = [];
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const runner = new Runner('karmada', {
    warn,
    print: (text) => remarks.push(text),
    reached: coverage?.record,
  });
  const progress = await openProgress(session);
  const results: CaseResult[] = [];
  try {
    for (const { customizations, testCase } of chosen) {
      if (results.length % CASES_BETWEEN_FRAMES === 0) {
        progress.waiting([line(`${results.length} of ${chosen.length}: ${testCase.name}`)]);
      }
      await yieldToEventLoop(session.host.signal);
      results.push(await runCase(runner, customizations, testCase, warn));
    }
  } finally {
    await progress.close();
  }
  session.printer.text('stderr', remarks.join(''));
  for (const warning of warnings) session.printer.warn(warning);
  return results;
}

export async function testOnce(
  files: SuiteFiles[],
  flags: TestFlags,
  session: Session,
): Promise<number> {
  const { printer, host } = session;
  const { coverageFile, minCoverage, output } = flags;
  const coverage =
    flags.coverage || coverageFile || minCoverage !== undefined ? new Coverage() : undefined;
  const suites = readSuites(files, printer.warn);
  let results = await runCases(suites, flags.run, coverage, session);
  if (flags.update) {
    const { updateCases } = await import('../../interpreter/testing/update.ts');
    printer.note(`Updated ${count(await updateCases(results, host), 'case')}.`);
    results = results.map((result) =>
      result.mended ? { testCase: result.testCase, passed: true } : result,
    );
  }
  for (const { testCase } of results.filter(({ comparesNothing }) => comparesNothing)) {
    printer.warn(
      `${describeLocation(testCase.location)}: "${testCase.name}" has no output to compare; --update writes one`,
    );
  }

  const covered =
    coverage &&
    suites.flatMap(({ customizations }) => customizations.flatMap((each) => coverage.of(each)));
  if (output === 'junit') printer.text('stdout', asJunit(results));
  else if (output) {
    printer.items(output, results.map(caseItem), { coverage: covered?.map(coverageItem) });
  }
  const summary = [...(covered ? coverageLines(covered) : []), ...resultLines(results)];
  if (output === undefined || output === 'junit') {
    await printer.lines(output ? 'stderr' : 'stdout', summary);
  }

  if (covered && coverageFile) {
    const { replaceFile } = await import('../../kube/files/write.ts');
    await replaceFile(path.resolve(host.cwd, coverageFile), asLcov(covered));
  }
  if (covered && percentCovered(covered) < (minCoverage ?? 0)) {
    throw new Failure(
      `coverage is ${percentCovered(covered)}%, below the minimum of ${minCoverage}%`,
    );
  }
  return results.every(({ passed }) => passed) ? EXIT.success : EXIT.failure;
}
