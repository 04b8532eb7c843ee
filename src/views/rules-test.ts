// The results of `rules test`, for people and for scripts.
import { describeFailure, describeLocation } from '../base/errors.ts';
import type { Json } from '../base/json.ts';
import type { CaseResult } from '../interpreter/testing/run-case.ts';
import { failureLines } from '../terminal/failure.ts';
import { indent, line, toned, type Line } from '../terminal/lines.ts';
import { diffLines } from './diff.ts';

export interface CaseItem {
  name: string;
  file: string;
  line?: number;
  passed: boolean;
  error?: string;
  differences: { path: string; expected?: Json; actual?: Json }[];
}

export function caseItem({ testCase, passed, failure, differences = [] }: CaseResult): CaseItem {
  return {
    name: testCase.name,
    file: testCase.location.file,
    line: testCase.location.line,
    passed,
    error: failure && describeFailure(failure),
    differences: differences.map(({ path, before, after }) => ({
      path,
      expected: before,
      actual: after,
    })),
  };
}

export function reasonLines({ failure, differences = [] }: CaseResult): Line[] {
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

export function noOutputWarnings(results: CaseResult[]): string[] {
  return results
    .filter(({ comparesNothing }) => comparesNothing)
    .map(({ testCase: { name, location } }) => {
      const subject = `${describeLocation(location)}: "${name}"`;
      return `${subject} has no output to compare; --update writes one`;
    });
}
