// A plan for scripts. Fields may be added, and never renamed or taken away.
import { mapLazily } from '../../base/collections.ts';
import type { JsonObject } from '../../base/json.ts';
import type { PlanFinding } from '../../plan/findings/finding.ts';
import type { MemberOutcome, TemplateOutcome } from '../../plan/outcome.ts';
import type { PlannedWorkload } from '../../plan/planner.ts';
import { differenceItem, type DifferenceItem } from '../diff.ts';
import type { TargetItem, WorkloadItem } from '../move.ts';
import { changedFields, showingFor, shown, shownPair, type Showing } from './manifests.ts';
import type { ObjectChange, PlanView, Totals } from './model.ts';

export interface PolicyItem {
  kind: string;
  namespace?: string;
  name: string;
}

export interface MemberItem {
  name: string;
  action: MemberOutcome['action'];
  restartsPods: boolean;
  dispatching?: MemberOutcome['dispatching'];
  /** Why its Work cannot be rendered. */
  error?: string;
  /** For an update whose manifests are known. */
  changes?: DifferenceItem[];
}

export interface PlannedItem {
  workload: WorkloadItem;
  policy: { before: PolicyItem | null; after: PolicyItem | null };
  before: TargetItem[];
  after: TargetItem[];
  unschedulable?: string;
  /** What each Work holds afterwards, where that is known. */
  manifests: Record<string, JsonObject>;
  members: MemberItem[];
  changed: boolean;
  /** What a Lazy edit will do, once it lands. */
  pending?: { after: TargetItem[]; unschedulable?: string; members: MemberItem[] };
  exact: boolean;
  warnings: string[];
}

export interface FindingItem {
  reason: string;
  message: string;
  hint?: string;
  workloads: WorkloadItem[];
}

/** What stands beside `items`. */
export interface PlanSummary {
  dangers: FindingItem[];
  surprises: FindingItem[];
  objects: ObjectChange[];
  totals: Totals;
}

function memberItems({ members }: TemplateOutcome, showing: Showing): MemberItem[] {
  return members.map((member) => {
    const { cluster: name, action, restartsPods, dispatching, failure } = member;
    const isComparable = action === 'update' && member.before && member.after;
    const changes = isComparable
      ? changedFields(shownPair(member, showing)).map(differenceItem)
      : undefined;
    return { name, action, restartsPods, dispatching, error: failure?.message, changes };
  });
}

function plannedItem(planned: PlannedWorkload, showing: Showing): PlannedItem {
  const { workload, policy, before, after, unschedulable, members, landing, uncertainties } =
    planned;
  const manifests = members.flatMap((member) =>
    member.after ? [[member.cluster, shown(member.after, showing)] as const] : [],
  );
  return {
    workload,
    policy: { before: policy.before ?? null, after: policy.after ?? null },
    before,
    after,
    unschedulable,
    manifests: Object.fromEntries(manifests),
    members: memberItems(planned, showing),
    changed: planned.isChanged,
    pending: landing && {
      after: landing.after,
      unschedulable: landing.unschedulable,
      members: memberItems(landing, showing),
    },
    exact: uncertainties.length === 0,
    warnings: [...planned.warnings, ...uncertainties.map((each) => `not exact: ${each}`)],
  };
}

const findingItem = ({ reason, message, hint, workloads }: PlanFinding): FindingItem => ({
  reason,
  message,
  hint,
  workloads,
});

export const plannedItems = (view: PlanView) =>
  mapLazily(view.workloads, (each) => plannedItem(each, showingFor(each.workload, view)));

export function planSummary({ dangers, surprises, objects, totals }: PlanView): PlanSummary {
  return {
    dangers: dangers.map(findingItem),
    surprises: surprises.map(findingItem),
    objects,
    totals,
  };
}
