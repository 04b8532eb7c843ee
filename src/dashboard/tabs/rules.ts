// The Rules tab: a row for each script of each customization, with the result of its check.
import { unknown } from 'valibot';
import { messageOf } from '../../base/errors.ts';
import {
  checkCustomizations,
  type CustomizationCheck,
  type RuleCheck,
} from '../../interpreter/check.ts';
import { readStoredCustomization, type Customization } from '../../interpreter/customization.ts';
import { RULES } from '../../interpreter/rules.ts';
import { Runner } from '../../interpreter/runner.ts';
import { CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import type { FleetWatches } from '../../karmada/fleet/watches.ts';
import { fields, typeAndMetadata } from '../../kube/schema.ts';
import { line, toned, type Line } from '../../terminal/lines.ts';
import { CHECK_TONES } from '../../views/check.ts';
import { noticeFor } from '../notices.ts';
import {
  cellsOf,
  onEnter,
  pageOf,
  titlesOf,
  type Column,
  type Row,
  type Tab,
} from '../screen/tab.ts';

function scriptLines(text: string, { failure }: RuleCheck): Line[] {
  const rows = text.trimEnd().split('\n');
  const faulty = Math.min(failure?.location?.line ?? 1, rows.length);
  const advice = failure
    ? [
        line(toned('bad', `    ✗ ${failure.message}`)),
        line(failure.hint && `      ${failure.hint}`),
      ]
    : [];
  return rows.flatMap((code, index) => [
    line(toned('muted', `${String(index + 1).padStart(3)} `), code.replaceAll('\t', '  ')),
    ...(index + 1 === faulty ? advice : []),
  ]);
}

const COLUMNS: Column<RuleCheck & { customization: Customization }>[] = [
  { title: 'NAME', cell: ({ customization }) => customization.name },
  { title: 'KIND', cell: ({ customization }) => customization.target.kind },
  { title: 'OPERATION', cell: ({ rule }) => rule.operation },
  { title: 'RESULT', cell: ({ status }) => toned(CHECK_TONES[status], status) },
  { title: '', cell: ({ failure }) => failure?.message },
];

function rowsOf({ customization, rules }: CustomizationCheck) {
  const { name, target, scripts } = customization;
  return rules.flatMap((check) => {
    const { status, failure } = check;
    const { operation } = check.rule;
    const script = scripts.get(operation);
    const row = script && {
      key: `${name} ${operation}`,
      text: `${name} ${target.kind} ${operation} ${status}`,
      cells: cellsOf(COLUMNS, { ...check, customization }),
      open: onEnter(
        pageOf(() => [
          line(toned('strong', `${name}: ${operation}`)),
          ...scriptLines(script.text, check),
        ]),
      ),
      hasFailed: failure !== undefined,
    };
    return row ?? [];
  });
}

export function rulesTab(watches: FleetWatches): Tab {
  const runner = new Runner('karmada');
  let rows: Row[] = [];
  let problem: string | undefined;
  let isStale = false;
  const schema = fields({ ...typeAndMetadata, spec: unknown() });
  const { objects } = watches.watch({
    resource: CUSTOMIZATIONS,
    schema,
    onChange: () => (isStale = true),
  });

  async function check(): Promise<void> {
    const customizations = [...objects].map(([name, value]) =>
      readStoredCustomization(name, value, () => {}),
    );
    const checks = await checkCustomizations(runner, customizations, RULES);
    rows = checks.flatMap(rowsOf).sort((a, b) => Number(b.hasFailed) - Number(a.hasFailed));
    problem = undefined;
  }
  return {
    title: 'Rules',
    columns: titlesOf(COLUMNS),
    rows() {
      if (isStale) check().catch((error: unknown) => (problem = messageOf(error)));
      isStale = false;
      return rows;
    },
    hints: 'Enter script',
    notice: () => noticeFor(watches, CUSTOMIZATIONS) ?? problem,
  };
}
