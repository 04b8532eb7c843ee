// The results of `rules test`, for people, for scripts and for CI.
import XMLBuilder from 'fast-xml-builder';
import { groupBy } from '../base/collections.ts';
import { describeLocation } from '../base/errors.ts';
import {
  percentCovered,
  uncoveredLines,
  type RuleCoverage,
} from '../interpreter/testing/coverage.ts';
import type { CaseResult } from '../interpreter/testing/run-case.ts';
import { diffLines } from './diff.ts';
import { describeFailure, failureLines } from '../terminal/failure.ts';
import { indent, line, table, toned, toPlainText, type Line } from '../terminal/lines.ts';

function reasonLines({ failure, differences = [] }: CaseResult): Line[] {
  return failure
    ? failureLines(failure)
    : [line(toned('muted', '(- expected, + actual)')), ...diffLines(differences)];
}

export function resultLines(results: CaseResult[]): Line[] {
  const failed = results.filter(({ passed }) => !passed);
  const details = failed.flatMap((result) => [
    line(
      toned('bad', 'FAIL '),
      `${describeLocation(result.testCase.location)}: ${result.testCase.name}`,
    ),
    ...indent(reasonLines(result)),
    [],
  ]);
  const summary = `${results.length - failed.length} passed, ${failed.length} failed`;
  return [...details, line(toned(failed.length > 0 ? 'bad' : 'good', summary))];
}

/** As `3-5, 9`. */
function describeLines(numbers: number[]): string {
  const starts = numbers.filter((each) => !numbers.includes(each - 1));
  const ends = numbers.filter((each) => !numbers.includes(each + 1));
  return starts
    .map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`))
    .join(', ');
}

export function coverageLines(rules: RuleCoverage[]): Line[] {
  const files = [...groupBy(rules, ({ file }) => file)].flatMap(([file, own]) => {
    const rows = own.map((rule) => {
      const uncovered = uncoveredLines(rule);
      const percent = toned(uncovered.length > 0 ? 'warn' : 'good', `${percentCovered([rule])}%`);
      return [
        rule.operation,
        percent,
        uncovered.length > 0 && `not run: ${describeLines(uncovered)}`,
      ];
    });
    return [line(toned('strong', file)), ...indent(table(rows))];
  });
  return [...files, line(`Coverage: ${percentCovered(rules)}% of lines`)];
}

export function coverageItem(rule: RuleCoverage) {
  const { calls, ...identity } = rule;
  return {
    ...identity,
    lines: calls.size,
    percent: percentCovered([rule]),
    uncovered: uncoveredLines(rule),
  };
}

export function caseItem({
  testCase: { name, location },
  passed,
  failure,
  differences = [],
}: CaseResult) {
  const found = differences.map(({ path, before: expected, after: actual }) => ({
    path,
    expected,
    actual,
  }));
  return {
    name,
    file: location.file,
    line: location.line,
    passed,
    error: failure && describeFailure(failure),
    differences: found,
  };
}

export function asJunit(results: CaseResult[]): string {
  const totals = (some: CaseResult[]) => ({
    '@tests': some.length,
    '@failures': some.filter(({ passed }) => !passed).length,
  });
  const testcase = (result: CaseResult) => {
    const { name, location } = result.testCase;
    const failure = {
      '@message': result.failure?.message ?? 'the result is not the expected one',
      '#text': toPlainText(reasonLines(result)),
    };
    return {
      '@name': name,
      '@classname': location.file,
      '@file': location.file,
      '@line': location.line,
      ...(!result.passed && { failure }),
    };
  };
  const files = groupBy(results, ({ testCase }) => testCase.location.file);
  const testsuite = [...files].map(([file, own]) => ({
    '@name': file,
    ...totals(own),
    testcase: own.map(testcase),
  }));
  const builder = new XMLBuilder({
    format: true,
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  return builder.build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: { ...totals(results), testsuite },
  });
}
