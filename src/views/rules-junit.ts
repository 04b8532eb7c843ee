// The results of `rules test` as JUnit XML, for CI.
import XMLBuilder from 'fast-xml-builder';
import { unicodeEscape } from '../base/escapes.ts';
import { groupBy } from '../base/collections.ts';
import type { CaseResult } from '../interpreter/testing/run-case.ts';
import { toPlainText } from '../terminal/lines.ts';
import { reasonLines } from './rules-test.ts';

/** What XML cannot hold, even as a reference. The printer escapes the controls. */
const NOT_XML = /[\p{Cs}\ufffe\uffff]/gu;
const REFERENCES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&apos;',
};

function asText(value: unknown): string {
  return String(value)
    .replace(/[&<>"']/g, (character) => REFERENCES[character] ?? character)
    .replace(NOT_XML, unicodeEscape);
}

/** A reader turns a bare tab or newline of an attribute into a space. */
function asAttribute(value: unknown): string {
  return asText(value).replaceAll('\t', '&#9;').replaceAll('\n', '&#10;');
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
    processEntities: false,
    tagValueProcessor: (_name, value) => asText(value),
    attributeValueProcessor: (_name, value) => asAttribute(value),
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
