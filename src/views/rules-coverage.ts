// The lines of each rule that `rules test` ran.
import { groupBy } from '../base/collections.ts';
import {
  percentCovered,
  uncoveredLines,
  type RuleCoverage,
} from '../interpreter/testing/coverage.ts';
import { indent, line, table, toned, type Line } from '../terminal/lines.ts';

export interface CoverageItem {
  file: string;
  customization: string;
  operation: string;
  lines: number;
  percent: number;
  uncovered: number[];
}

export function coverageItem(rule: RuleCoverage): CoverageItem {
  return {
    file: rule.file,
    customization: rule.customization,
    operation: rule.operation,
    lines: rule.calls.size,
    percent: percentCovered([rule]),
    uncovered: uncoveredLines(rule),
  };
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
