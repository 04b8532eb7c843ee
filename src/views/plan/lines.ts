// A plan for people: dangers and surprises, then each workload, then the totals.
import { groupBy } from '../../base/collections.ts';
import { isSameJson } from '../../base/json.ts';
import { count } from '../../base/text.ts';
import { describeWorkload, type PolicyReference } from '../../karmada/api/binding.ts';
import { changesBetween, type ShareChange } from '../../karmada/api/targets.ts';
import { replicasIn } from '../../plan/copies.ts';
import type { PlanFinding } from '../../plan/findings/finding.ts';
import type { MemberOutcome, TemplateOutcome } from '../../plan/outcome.ts';
import type { PlannedWorkload } from '../../plan/planner.ts';
import {
  indent,
  line,
  table,
  textOf,
  toned,
  type Line,
  type Part,
  type Span,
} from '../../terminal/lines.ts';
import { changeRows, warningLines } from '../move.ts';
import { changedFields, manifestDiff, showingFor, shownPair } from './manifests.ts';
import {
  describeTotals,
  describeUncertainties,
  detailedWorkloads,
  type ObjectChange,
  type PlanDisplay,
  type PlanView,
} from './model.ts';
import { describeNamespaces } from './namespaces.ts';

/** Among more clusters than this, those where nothing changes are only counted. */
const MAX_ROWS = 8;
const MAX_FIELDS = 3;

const ACTIONS: Record<MemberOutcome['action'], Span> = {
  create: toned('good', 'created'),
  update: toned('warn', 'updated'),
  delete: toned('bad', 'deleted'),
  orphan: toned('warn', 'left there, unmanaged'),
  none: toned('muted', 'unchanged'),
};

const SIGNS = {
  create: toned('good', '+ '),
  update: toned('warn', '~ '),
  delete: toned('bad', '- '),
};

function someOf(fields: string[]): string {
  const more = fields.length - MAX_FIELDS;
  return more > 1
    ? `${fields.slice(0, MAX_FIELDS).join(', ')} and ${more} more`
    : fields.join(', ');
}

function actionCell(
  member: MemberOutcome | undefined,
  change: ShareChange,
  display: PlanDisplay,
): Line {
  if (!member) return line(toned('muted', 'has no Work'));
  const { action, restartsPods, dispatching, failure, hasWork } = member;
  if (failure) return line(toned('bad', hasWork ? 'keeps its old manifest' : 'not created'));
  if (action === 'none' && dispatching === 'resumed') {
    return line(toned('warn', 'gets what waited while dispatching was suspended'));
  }
  const fields =
    action === 'update' ? changedFields(shownPair(member, display)).map(({ path }) => path) : [];
  const others = fields.filter(
    (path) => path !== 'spec.replicas' || change.before === change.after,
  );
  const replicas = replicasIn(member.after);
  const isOffShare = replicas !== undefined && replicas !== (change.after ?? replicas);
  return line(
    ACTIONS[action],
    isOffShare && toned('warn', `, with ${count(replicas, 'replica')} in its manifest`),
    dispatching === 'suspended' && action !== 'none' && ' once dispatching resumes',
    restartsPods && toned('warn', ', restarts pods'),
    others.length > 0 && `: ${someOf(others)}`,
  );
}

function memberLines(
  { workload, before, after, members }: TemplateOutcome,
  display: PlanDisplay,
): Line[] {
  const byCluster = new Map(members.map((member) => [member.cluster, member]));
  const placed = changesBetween(before, after);
  const others = members.filter(({ cluster }) => !placed.some(({ name }) => name === cluster));
  const all: ShareChange[] = [
    ...placed,
    ...others.map(({ cluster }) => ({ name: cluster, before: undefined, after: undefined })),
  ];
  const isQuiet = (change: ShareChange) => {
    const member = byCluster.get(change.name);
    return (
      change.before === change.after &&
      member?.action === 'none' &&
      !member.failure &&
      member.dispatching !== 'resumed'
    );
  };
  const changes = all.length > MAX_ROWS ? all.filter((change) => !isQuiet(change)) : all;
  const hasReplicas = all.some((change) => change.before || change.after);
  const bars = hasReplicas ? changeRows(changes) : [];
  const rows = changes.map((change, index): Part[] => [
    ...(bars[index] ?? [change.name]),
    actionCell(byCluster.get(change.name), change, showingFor(workload, display)),
  ]);
  const quiet = all.length - changes.length;
  return [
    ...table(rows, 2),
    ...(quiet > 0 ? [line(toned('muted', `unchanged on ${count(quiet, 'cluster')}`))] : []),
  ];
}

function policyLines({ policy: { before, after }, isDeleted }: TemplateOutcome): Line[] {
  const name = (policy: PolicyReference | undefined) =>
    policy ? describeWorkload(policy) : 'none';
  if (isDeleted || !(before ?? after)) return [];
  const text = isSameJson(before, after) ? name(after) : `${name(before)} → ${name(after)}`;
  return [line(toned('muted', 'policy: '), text)];
}

function settingLines({ settings }: TemplateOutcome): Line[] {
  const written = (value: unknown) => (value === undefined ? 'unset' : JSON.stringify(value));
  return settings.map(({ path, before, after }) =>
    line(toned('muted', `${path}: `), `${written(before)} → ${written(after)}`),
  );
}

export function summaryLines(planned: PlannedWorkload, display: PlanDisplay): Line[] {
  const { unschedulable, warnings, landing } = planned;
  const later = landing
    ? [
        line('when the Lazy edit lands:'),
        ...indent([...settingLines(landing), ...memberLines(landing, display)]),
      ]
    : [];
  return [
    ...policyLines(planned),
    ...settingLines(planned),
    ...memberLines(planned, display),
    ...(unschedulable ? [line(toned('bad', 'scheduling fails: '), unschedulable)] : []),
    ...later,
    ...warningLines(warnings),
  ];
}

export interface SharedDiff {
  clusters: string[];
  lines: Line[];
}

/** Clusters whose diffs are the same share one. */
export function diffsOf(
  { workload, members }: TemplateOutcome,
  display: PlanDisplay,
): SharedDiff[] {
  const showing = showingFor(workload, display);
  const diffs = members
    .filter(({ action }) => action !== 'none' && action !== 'orphan')
    .filter(({ action, before, after }) => action !== 'update' || (before && after))
    .map((member) => ({ cluster: member.cluster, lines: manifestDiff(shownPair(member, showing)) }))
    .filter(({ lines }) => lines.length > 0);
  const groups = groupBy(diffs, ({ lines }) => lines.map(textOf).join('\n'));
  return Array.from(groups.values(), (group) => ({
    clusters: group.map(({ cluster }) => cluster),
    lines: group[0].lines,
  }));
}

export function remarksOn({ isDeleted, uncertainties }: PlannedWorkload): string {
  return `${isDeleted ? ': deleted' : ''}${uncertainties.length > 0 ? ' (not exact)' : ''}`;
}

function workloadLines(planned: PlannedWorkload, display: PlanDisplay): Line[] {
  const diffs = display.showsDiff ? diffsOf(planned, display) : [];
  const summary = summaryLines(planned, display);
  return [
    line(toned('strong', describeWorkload(planned.workload)), remarksOn(planned)),
    ...indent(summary.length > 0 ? summary : [line(toned('muted', 'not propagated'))]),
    ...indent(
      diffs.flatMap(({ clusters, lines }) => [
        line(toned('accent', `in ${clusters.join(', ')}:`)),
        ...indent(lines),
      ]),
    ),
    [],
  ];
}

export function objectLine({ object, action, fields }: ObjectChange): Line {
  return line(SIGNS[action], describeWorkload(object), fields.length > 0 && `: ${someOf(fields)}`);
}

function findingLines(findings: readonly PlanFinding[], mark: Span): Line[] {
  return findings.flatMap(({ message, hint }) => [
    line(mark, message),
    ...(hint ? indent([line(toned('muted', hint))]) : []),
  ]);
}

function section(title: string, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : [line(toned('strong', title)), ...indent(lines), []];
}

export function planLines(view: PlanView): Line[] {
  const { dangers, surprises, objects, workloads, totals } = view;
  return [
    ...section('Dangers', findingLines(dangers, toned('bad', '✗ '))),
    ...section('Surprises', findingLines(surprises, toned('warn', '! '))),
    ...section('Objects', objects.map(objectLine)),
    ...detailedWorkloads(view).flatMap((planned) => workloadLines(planned, view)),
    ...describeNamespaces(workloads).flatMap((text) => [line(text), []]),
    ...section(
      'Not exact',
      describeUncertainties(workloads).map((text) => line(text)),
    ),
    line(toned(dangers.length > 0 ? 'bad' : 'strong', describeTotals(totals))),
  ];
}
