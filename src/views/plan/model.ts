// What a plan shows, whatever the format: which workloads, which objects, and the totals.
import { groupBy } from '../../base/collections.ts';
import { differences } from '../../base/diff.ts';
import { withoutNulls, type Json } from '../../base/json.ts';
import { count, listed } from '../../base/text.ts';
import { describeWorkload, type Workload } from '../../karmada/api/binding.ts';
import { changesObject, type Edit } from '../../plan/change/edit.ts';
import type { Danger, Surprise } from '../../plan/findings/finding.ts';
import type { ChangePlan, PlannedWorkload } from '../../plan/planner.ts';
import type { Showing } from './manifests.ts';
import { onlyFollowsClusters } from './namespaces.ts';

export interface PlanDisplay extends Showing {
  showsAll: boolean;
  showsDiff: boolean;
}

export interface ObjectChange {
  object: Workload;
  action: 'create' | 'update' | 'delete';
  /** Of a policy or a Cluster that is updated. */
  fields: string[];
}

export interface Totals {
  objects: number;
  workloads: number;
  /** These four count objects in members. */
  create: number;
  update: number;
  delete: number;
  restart: number;
  dangers: number;
  surprises: number;
  notExact: number;
}

export interface PlanView extends PlanDisplay {
  dangers: Danger[];
  surprises: Surprise[];
  objects: ObjectChange[];
  workloads: PlannedWorkload[];
  totals: Totals;
}

function fieldsOf(edit: Edit, { replay: { before } }: ChangePlan): string[] {
  const isCompared = edit.role === 'policy' || edit.role === 'override' || edit.role === 'cluster';
  if (!isCompared || !edit.after || before.standIns.has(edit.id)) return [];
  const old =
    edit.role === 'cluster'
      ? before.clusters.get(edit.object.name)
      : (before.policies.get(edit.id) ?? before.overrides.get(edit.id));
  if (!old) return [];
  const content = ({ metadata, spec }: typeof old) =>
    withoutNulls({ metadata: { labels: metadata.labels ?? {} }, spec } as Json);
  return differences(content(old), content(edit.after)).map(({ path }) => path);
}

export function planView(plan: ChangePlan, display: PlanDisplay): PlanView {
  const { edits, dangers, surprises } = plan;
  const named = new Set(edits.map(({ id }) => id));
  const isNotable = (each: PlannedWorkload) =>
    each.isChanged || each.landing !== undefined || each.uncertainties.length > 0;
  const isListed = ({ id, policy, bindings }: PlannedWorkload) =>
    named.has(id) || policy.after || bindings.after;
  const workloads = plan.workloads.filter(
    (each) => isNotable(each) || (display.showsAll && isListed(each)),
  );
  const objects = edits.filter(changesObject).map((edit) => ({
    object: edit.object,
    action: edit.action as ObjectChange['action'],
    fields: fieldsOf(edit, plan),
  }));
  const members = workloads.flatMap((each) => each.members);
  const counting = (action: string) => members.filter((member) => member.action === action).length;
  const totals = {
    objects: objects.length,
    workloads: workloads.filter(({ isChanged }) => isChanged).length,
    create: counting('create'),
    update: counting('update'),
    delete: counting('delete'),
    restart: members.filter(({ restartsPods }) => restartsPods).length,
    dangers: dangers.length,
    surprises: surprises.length,
    notExact: workloads.filter(({ uncertainties }) => uncertainties.length > 0).length,
  };
  return { ...display, dangers, surprises, objects, workloads, totals };
}

/** One that is only in doubt has no more to show than its line under "Not exact". */
export function detailedWorkloads({ workloads, showsAll }: PlanView): PlannedWorkload[] {
  if (showsAll) return workloads;
  return workloads.filter((each) => (each.isChanged || each.landing) && !onlyFollowsClusters(each));
}

export const changesAnything = ({ objects, workloads }: Totals) => objects + workloads > 0;

export function describeTotals(totals: Totals): string {
  const { objects, workloads, create, update, restart, dangers, surprises, notExact } = totals;
  const restarts = restart > 0 ? ` (${restart} with a restart)` : '';
  const changes = changesAnything(totals)
    ? `Plan: ${count(objects, 'object')}, ${count(workloads, 'workload')}; in members ${create} to create, ${update} to update${restarts}, ${totals.delete} to delete`
    : 'No changes';
  const findings = [
    (changesAnything(totals) || dangers > 0) && count(dangers, 'danger'),
    surprises > 0 && count(surprises, 'surprise'),
    notExact > 0 && `${notExact} not exact`,
  ].filter(Boolean);
  return `${[changes, findings.join(', ')].filter(Boolean).join('; ')}.`;
}

/** Each cause once, with the workloads that it concerns. */
export function describeUncertainties(workloads: readonly PlannedWorkload[]): string[] {
  const all = workloads.flatMap(({ workload, uncertainties }) =>
    uncertainties.map((cause) => ({ cause, workload })),
  );
  return Array.from(
    groupBy(all, ({ cause }) => cause),
    ([cause, group]) =>
      `${listed(group.map(({ workload }) => describeWorkload(workload)))}: ${cause}`,
  );
}
