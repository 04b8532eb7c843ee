// What `rules diff` says of one kind.
import type { Printer } from '../cli/printer.ts';
import { groupBy } from '../base/collections.ts';
import type { CustomizationTarget } from '../interpreter/customization.ts';
import {
  headlineOf,
  LEAVES_NO_RECORD,
  type Effect,
  type RuleChange,
} from '../interpreter/impact/impact.ts';
import { describeKey } from '../kube/objects.ts';
import { count } from '../base/text.ts';
import { diffLines } from './diff.ts';
import { indent, line, toned, type Line } from '../terminal/lines.ts';

export interface Item {
  workload: CustomizationTarget & { namespace?: string; name: string };
  changes: Effect[];
}

function effectLines({ name, cluster, differences, error }: Effect & { name: string }): Line[] {
  const details = error === undefined ? diffLines(differences) : [line(toned('bad', error))];
  return [line(name, cluster && ` on ${cluster}`), ...indent(details)];
}

export function impactLines(
  target: CustomizationTarget,
  changes: RuleChange[],
  items: Item[],
): Line[] {
  const effects = items.flatMap(({ workload, changes: own }) =>
    own.map((effect) => ({ ...effect, name: describeKey(workload) })),
  );
  const sections = [...groupBy(effects, headlineOf)].flatMap(([headline, group]) => {
    const workloads = new Set(group.map(({ name }) => name)).size;
    const title = line(toned('warn', `${workloads} of ${items.length} ${headline}`));
    return [title, ...indent(group.flatMap(effectLines))];
  });
  const calm =
    changes.length === 0
      ? 'The scripts are those on the server.'
      : `No change is found in ${count(items.length, 'workload')}.`;
  return [
    line(toned('strong', `${target.apiVersion} ${target.kind}`)),
    ...indent(sections.length > 0 ? sections : [line(calm)]),
  ];
}

/** Says what the new rule is compared with, where that is not simply its older self. */
export function explainBaseline(
  { kind }: CustomizationTarget,
  change: RuleChange,
  { warn, note }: Printer,
) {
  const { rule, before, after } = change;
  const { operation } = rule;
  const rival = before.find(({ name }) => !after.some((each) => each.name === name));
  const lacking = `${kind} has no ${operation} rule`;
  if (after.length === 0) {
    warn(`${kind} loses its ${operation} rule; what Karmada does without it is not predicted`);
  } else if (rival && operation !== 'InterpretDependency') {
    const obstacle = `${rival.name} scripts ${operation} for ${kind}`;
    warn(`Karmada refuses these rules while ${obstacle}; they are compared as its replacement`);
  } else if (before.length === 0 && LEAVES_NO_RECORD.includes(operation)) {
    warn(`${lacking} to compare with, so only its errors are shown`);
  } else if (before.length === 0) {
    note(`${lacking} on the server, so it is compared with what Karmada has recorded.`);
  }
}
