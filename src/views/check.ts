import type { Failure } from '../base/errors.ts';
import { escapeLine } from '../terminal/escape.ts';
import { describeFailure } from '../terminal/failure.ts';

export interface RuleRow {
  operation: string;
  field: string;
  status: 'PASS' | 'ERROR' | 'UNSET';
  failure?: Failure;
}

export interface CheckView {
  source: string;
  target: { apiVersion: string; kind: string };
  /** The part of the target that is not set. */
  missing?: string;
  rules: RuleRow[];
}

export const CHECK_TONES = { PASS: 'good', ERROR: 'bad', UNSET: 'muted' } as const;

const GAP = 3;

/** karmadactl's table, misspellings included, because scripts read it. */
export function checkAsText(checks: CheckView[]): string {
  const lines: string[] = [];
  // Its column only ever widens, from one customization to the next.
  let width = 0;
  for (const { source, target, missing, rules } of checks) {
    lines.push('-'.repeat(35), `SOURCE: ${source}`);
    if (missing) {
      lines.push(`target.${missing} no set`);
      continue;
    }
    const heading = `TARGET: ${target.apiVersion} ${target.kind}`;
    width = Math.max(width, heading.length + GAP);
    lines.push(heading.padEnd(width), 'RULERS:');
    width = Math.max(width, ...rules.map(({ operation }) => `    ${operation}:`.length + GAP));
    for (const { operation, status, failure } of rules) {
      const detail = failure ? `: ${describeFailure(failure)}` : '';
      lines.push(`    ${operation}:`.padEnd(width) + status + detail);
    }
  }
  return lines.map((text) => `${escapeLine(text)}\n`).join('');
}
