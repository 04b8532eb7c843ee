// The lint warnings of `interpret --check`.
import { describeFailure } from '../base/errors.ts';
import { groupBy } from '../base/collections.ts';
import { count } from '../base/text.ts';
import type { LintWarning } from '../interpreter/lint/index.ts';
import type { LintCheck } from '../interpreter/lint/walk.ts';
import { indent, line, toned, type Line } from '../terminal/lines.ts';

export interface LintWarningItem {
  check:
    | 'global'
    | 'undefined'
    | 'disabled'
    | 'swap'
    | 'return'
    | 'field'
    | 'ignored'
    | 'loop'
    | 'result'
    | 'status';
  message: string;
  hint?: string;
  /** Absent for an ignored field. */
  operation?: string;
  line?: number;
}

const SHOWN_OF_EACH = 3;

const NOUNS: Record<LintCheck, string> = {
  global: 'accidental global',
  undefined: 'undefined name',
  disabled: 'disabled function',
  swap: 'broken swap',
  return: 'missing return',
  field: 'unknown field',
  ignored: 'ignored field',
  loop: 'broken loop',
  result: 'wrong result',
  status: 'unguarded status field',
};

export function lintWarningItem(warning: LintWarning): LintWarningItem {
  const { check, message, hint, operation, location } = warning;
  return { check, message, hint, operation, line: location.line };
}

export function describeLintWarning(warning: LintWarning): string {
  return describeFailure(warning) + (warning.hint ? `; ${warning.hint}` : '');
}

/** For a terminal: a few of each kind, so that they do not bury an error. */
export function lintLines(warnings: LintWarning[], showsAll: boolean): Line[] {
  return [...groupBy(warnings, ({ check }) => check)].flatMap(([check, own]) => {
    const shown = showsAll ? own : own.slice(0, SHOWN_OF_EACH);
    const details = shown.map((each) => line(describeLintWarning(each)));
    const hidden = own.length - shown.length;
    const more = line(toned('muted', `… and ${hidden} more, which --strict lists`));
    if (hidden > 0) details.push(more);
    return [line(toned('warn', `Warning: ${count(own.length, NOUNS[check])}`)), ...indent(details)];
  });
}
