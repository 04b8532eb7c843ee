// What `rules diff` says of one kind.
import { groupBy } from '../base/collections.ts';
import { count } from '../base/text.ts';
import {
  UNRECORDED_OPERATIONS,
  type Effect,
  type RuleChange,
} from '../interpreter/impact/impact.ts';
import type { KindImpact } from '../interpreter/impact/measure.ts';
import { shippedRule } from '../karmada/api/shipped-rules.ts';
import { describeKey } from '../kube/objects.ts';
import { indent, line, toned, type Line } from '../terminal/lines.ts';
import { differenceItem, diffLines, type DifferenceItem } from './diff.ts';

export interface EffectItem {
  operation: string;
  cluster?: string;
  differences: DifferenceItem[];
  error?: string;
}

export interface ImpactItem {
  workload: { apiVersion: string; kind: string; namespace?: string; name: string };
  changes: EffectItem[];
}

function effectItem({ operation, cluster, differences, error }: Effect): EffectItem {
  return { operation, cluster, differences: differences.map(differenceItem), error };
}

export function impactItems({ target: { apiVersion, kind }, workloads }: KindImpact): ImpactItem[] {
  return workloads.map(({ namespace, name, effects }) => ({
    workload: { apiVersion, kind, namespace, name },
    changes: effects.map(effectItem),
  }));
}

/** Completes "3 of 212 …". */
function headlineOf({ operation, differences, error }: Effect): string {
  if (error !== undefined) return `fail in ${operation}`;
  if (operation !== 'InterpretHealth') return `change in ${operation}`;
  return differences.some(({ after }) => after === true) ? 'turn Healthy' : 'turn Unhealthy';
}

function effectLines({ name, cluster, differences, error }: Effect & { name: string }): Line[] {
  const details = error === undefined ? diffLines(differences) : [line(toned('bad', error))];
  return [line(name, cluster && ` on ${cluster}`), ...indent(details)];
}

export function impactLines({ target, changes, workloads }: KindImpact): Line[] {
  const effects = workloads.flatMap((workload) =>
    workload.effects.map((effect) => ({ ...effect, name: describeKey(workload) })),
  );
  const sections = [...groupBy(effects, headlineOf)].flatMap(([headline, group]) => {
    const affected = new Set(group.map(({ name }) => name)).size;
    const title = line(toned('warn', `${affected} of ${workloads.length} ${headline}`));
    return [title, ...indent(group.flatMap(effectLines))];
  });
  const unchanged =
    changes.length === 0
      ? 'The scripts are those on the server.'
      : `No change is found in ${count(workloads.length, 'workload')}.`;
  return [
    line(toned('strong', `${target.apiVersion} ${target.kind}`)),
    ...indent(sections.length > 0 ? sections : [line(unchanged)]),
  ];
}

export interface BaselineNotice {
  level: 'warn' | 'note';
  message: string;
}

const warning = (message: string): BaselineNotice => ({ level: 'warn', message });

function baselineNotice(
  target: KindImpact['target'],
  change: RuleChange,
): BaselineNotice | undefined {
  const { kind } = target;
  const { rule, before, after } = change;
  const { operation } = rule;
  if (after.length === 0) {
    return warning(
      `${kind} loses its ${operation} rule; what Karmada does without it is not predicted`,
    );
  }
  const conflicting = before.find(({ name }) => !after.some((each) => each.name === name));
  if (conflicting && operation !== 'InterpretDependency') {
    const conflict = `${conflicting.name} scripts ${operation} for ${kind}`;
    return warning(
      `Karmada refuses these rules while ${conflict}; they are compared as its replacement`,
    );
  }
  if (before.length > 0) return undefined;
  const origin = shippedRule(target, operation);
  const replacing = origin && `${operation} replaces Karmada's ${origin} rule for ${kind}`;
  const lacking = `${kind} has no ${operation} rule`;
  if (UNRECORDED_OPERATIONS.includes(operation)) {
    const cause = replacing
      ? `${replacing}, which cannot be run here`
      : `${lacking} to compare with`;
    return warning(`${cause}, so only its errors are shown`);
  }
  const cause = replacing ?? `${lacking} on the server`;
  const message = `${cause}, so it is compared with what Karmada has recorded.`;
  return { level: 'note', message };
}

/** Says what each new rule is compared with, where that is not its own earlier version. */
export function baselineNotices({ target, changes }: KindImpact): BaselineNotice[] {
  return changes.flatMap((change) => baselineNotice(target, change) ?? []);
}
