// The results of `rules test` as JUnit XML, for CI.
import XMLBuilder from 'fast-xml-builder';
import { groupBy } from '../base/collections.ts';
import type { CaseResult } from '../interpreter/testing/run-case.ts';
import { toPlainText } from '../terminal/lines.ts';
import { reasonLines } from './rules-test.ts';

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
