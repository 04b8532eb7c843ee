// What `interpret --check` draws on a terminal.
import { Box } from 'ink';
import { describeFailure } from '../base/errors.ts';
import { count } from '../base/text.ts';
import { CHECK_TONES, type CheckView, type RuleRow } from './check.ts';
import { failureDetails } from '../terminal/failure.ts';
import { indent, line, table, toned, type Line } from '../terminal/lines.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { Lines } from '../terminal/ink/lines.tsx';
import { printView } from '../terminal/ink/mount.tsx';

function ruleLines(rules: RuleRow[]): Line[] {
  const header = ['OPERATION', 'FIELD', 'RESULT'].map((title) => toned('strong', title));
  const rows = rules.map(({ operation, field, status }) => {
    const tone = status === 'UNSET' ? 'muted' : undefined;
    return [toned(tone, operation), toned(tone, field), toned(CHECK_TONES[status], status)];
  });
  return table([header, ...rows], 2);
}

function errorLines({ operation, failure }: RuleRow): Line[] {
  if (!failure) return [];
  const details = [line(describeFailure(failure)), ...failureDetails(failure)];
  return [line(toned('bad', `✗ ${operation}`)), ...indent(details)];
}

function CheckTable({ check }: { check: CheckView }) {
  const { source, target, missing, rules } = check;
  const title = line(
    toned('strong', source),
    toned('muted', ` for ${target.apiVersion} `),
    target.kind,
  );
  if (missing) {
    return (
      <Lines
        lines={[
          line(toned('strong', source)),
          line(toned('bad', `✗ spec.target.${missing} is not set`)),
        ]}
      />
    );
  }
  return (
    <Box flexDirection="column" alignItems="flex-start">
      <Lines lines={[title]} />
      <Box borderStyle="round" paddingX={1}>
        <Lines lines={ruleLines(rules)} />
      </Box>
      <Box width="100%">
        <Lines lines={rules.flatMap(errorLines)} />
      </Box>
    </Box>
  );
}

function summary(checks: CheckView[]): Line {
  const statuses = checks.flatMap(({ rules }) => rules.map(({ status }) => status));
  const passed = statuses.filter((status) => status === 'PASS').length;
  const incomplete = checks.filter(({ missing }) => missing).length;
  const errors = statuses.filter((status) => status === 'ERROR').length + incomplete;
  return line(
    `${count(passed, 'rule')} passed, `,
    toned(errors > 0 ? 'bad' : 'good', count(errors, 'error')),
  );
}

export function printCheckTables(checks: CheckView[], terminal: Terminal): Promise<void> {
  const view = (
    <Box flexDirection="column" gap={1}>
      {checks.map((check, index) => (
        <CheckTable key={index} check={check} />
      ))}
      <Lines lines={[summary(checks)]} />
    </Box>
  );
  return printView(view, terminal);
}
