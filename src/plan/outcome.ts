// What a replay has made of each template, against what there was before.
import { differences, type Difference } from '../base/diff.ts';
import { Failure } from '../base/errors.ts';
import {
  fieldAt,
  isSameJson,
  mapAt,
  textAt,
  withoutNulls,
  type Json,
  type JsonObject,
} from '../base/json.ts';
import { compareText } from '../base/text.ts';
import {
  failedScheduledCondition,
  type Binding,
  type PolicyReference,
  type Target,
  type Workload,
} from '../karmada/api/binding.ts';
import { isSamePlacement } from '../karmada/api/targets.ts';
import { isBuiltIn, NAMESPACE_TYPE } from '../kube/kinds.ts';
import { HIDDEN } from '../kube/secrets.ts';
import { sortedWorkTargets } from '../propagation/attach.ts';
import { claimOn } from '../propagation/claim.ts';
import { idOf, namespaceIn, type ObjectId } from '../propagation/object-map.ts';
import { prune } from '../propagation/prune.ts';
import { settingsOf } from '../propagation/refresh.ts';
import { NO_WORKS, type HeldWork } from '../propagation/state/state.ts';
import { referenceTo } from '../propagation/templates.ts';
import { UNKNOWN_VALUES } from './change/edit.ts';
import type { Replay, TemplateTrace } from './replay/replay.ts';

export interface MemberOutcome {
  cluster: string;
  /** With `orphan` its Work goes, and the object stays in the member, unmanaged. */
  action: 'create' | 'update' | 'delete' | 'orphan' | 'none';
  /** Either is absent where there is none, or where it is not known. */
  before?: JsonObject;
  after?: JsonObject;
  hasWork: boolean;
  restartsPods: boolean;
  /** While it is `suspended`, the member does not get the Work. */
  dispatching?: 'suspended' | 'resumed';
  /** Why its Work cannot be rendered. */
  failure?: Failure;
}

export interface TemplateOutcome {
  id: ObjectId;
  workload: Workload;
  policy: { before?: PolicyReference; after?: PolicyReference };
  bindings: { before?: Binding; after?: Binding };
  before: Target[];
  after: Target[];
  unschedulable?: string;
  /** What its binding takes from the policy, where that changes. */
  settings: Difference[];
  members: MemberOutcome[];
  isDeleted: boolean;
  isChanged: boolean;
  trace?: TemplateTrace;
  uncertainties: string[];
}

const RESUMED =
  'members get every edit that waited while dispatching was suspended, and the Works do not show what those change';

const ROLLS_OUT = ['Deployment', 'StatefulSet', 'DaemonSet'];

/** A custom kind with a pod template is taken to roll it out. */
function restartsPods(workload: Workload, before: JsonObject, after: JsonObject): boolean {
  const podsOf = (manifest: JsonObject) => fieldAt(manifest, 'spec', 'template');
  const rollsOut = isBuiltIn(workload)
    ? ROLLS_OUT.includes(workload.kind)
    : fieldAt(podsOf(after), 'spec', 'containers') !== undefined;
  const isHeld =
    fieldAt(after, 'spec', 'paused') === true ||
    textAt(after, 'spec', 'updateStrategy', 'type') === 'OnDelete';
  const firstOrdinal = (manifest: JsonObject) =>
    fieldAt(manifest, 'spec', 'ordinals', 'start') ?? 0;
  const isRenumbered = firstOrdinal(before) !== firstOrdinal(after);
  return rollsOut && (isRenumbered || (!isHeld && !isSameJson(podsOf(before), podsOf(after))));
}

/** One cluster's Work before and after, and as it was when it was deleted, if it was. */
type Versions = Record<'old' | 'now' | 'deleted', HeldWork | undefined>;

function actionOf({ old, now, deleted }: Versions, differs: boolean): MemberOutcome['action'] {
  if (!old) return now ? 'create' : 'none';
  if (!now) return (deleted ?? old).isPreserved ? 'orphan' : 'delete';
  return differs || now.isRewritten ? 'update' : 'none';
}

function memberOutcome(workload: Workload, cluster: string, versions: Versions): MemberOutcome {
  const { old, now } = versions;
  const before = old?.manifest && prune(old.manifest);
  // One that is new has just been rendered, and so is pruned already.
  const after = now?.manifest === old?.manifest ? before : now?.manifest;
  const differs = after !== undefined && !isSameJson(before, after);
  const resumed = old?.isSuspended && now ? 'resumed' : undefined;
  return {
    cluster,
    action: actionOf(versions, differs),
    before,
    after,
    hasWork: now !== undefined,
    restartsPods: Boolean(before && after && differs && restartsPods(workload, before, after)),
    dispatching: now?.isSuspended ? 'suspended' : resumed,
  };
}

/** What is preserved goes all the same if its Namespace does. */
function deletedWork({ traces }: Replay, id: ObjectId, cluster: string): HeldWork | undefined {
  const work = traces.get(id)?.deletedFrom.get(cluster);
  if (!work?.isPreserved) return work;
  const namespace = traces.get(idOf({ ...NAMESPACE_TYPE, name: namespaceIn(id) }));
  return { ...work, isPreserved: namespace?.deletedFrom.get(cluster)?.isPreserved ?? true };
}

function membersOf(replay: Replay, id: ObjectId, workload: Workload): MemberOutcome[] {
  const [old, now] = [
    replay.before.works.get(id) ?? NO_WORKS,
    replay.state.works.get(id) ?? NO_WORKS,
  ];
  const trace = replay.traces.get(id);
  const renderings = replay.state.bindings.get(id) && trace?.renderings;
  const clusters = new Set([...old.keys(), ...now.keys(), ...(renderings?.keys() ?? [])]);
  return [...clusters].sort(compareText).map((cluster) => {
    const rendering = renderings?.get(cluster);
    const member = memberOutcome(workload, cluster, {
      old: old.get(cluster),
      now: now.get(cluster),
      deleted: deletedWork(replay, id, cluster),
    });
    return rendering instanceof Failure ? { ...member, failure: rendering } : member;
  });
}

function memberUncertainties({ action, dispatching, before, after }: MemberOutcome): string[] {
  const revealsValue = () =>
    Object.entries(mapAt(before, 'data')).some(
      ([key, value]) => value === HIDDEN && (fieldAt(after, 'data', key) ?? HIDDEN) !== HIDDEN,
    );
  return [
    ...(dispatching === 'resumed' ? [RESUMED] : []),
    ...(action === 'update' && revealsValue() ? [UNKNOWN_VALUES] : []),
  ];
}

function changedSettings(before: Binding | undefined, after: Binding | undefined): Difference[] {
  if (!before?.spec.placement || !after || before === after) return [];
  const [old, now] = [settingsOf(before), settingsOf(after)];
  // A binding that was written by hand may lack the defaults.
  const asJson = (settings: typeof old) =>
    withoutNulls({
      ...settings,
      conflictResolution: settings.conflictResolution ?? 'Abort',
      schedulerName: undefined,
      // What that does shows in the clusters.
      placement: undefined,
    } as unknown as Json);
  return isSameJson(old, now) ? [] : differences(asJson(old), asJson(now));
}

const failureOf = (binding: Binding | undefined) => {
  const condition = binding && failedScheduledCondition(binding);
  return condition && (condition.message || condition.reason || 'no reason is given');
};

export function outcomeOf(replay: Replay, id: ObjectId): TemplateOutcome | undefined {
  const [old, now] = [replay.before.templates.get(id), replay.state.templates.get(id)];
  const template = now ?? old;
  if (!template) return undefined;
  const workload = referenceTo(template);
  const bindings = { before: replay.before.bindings.get(id), after: replay.state.bindings.get(id) };
  const policy = { before: old && claimOn(old), after: now && claimOn(now) };
  const [before, after] = [sortedWorkTargets(bindings.before), sortedWorkTargets(bindings.after)];
  const unschedulable = failureOf(bindings.after);
  const settings = changedSettings(bindings.before, bindings.after);
  const members = membersOf(replay, id, workload);
  const trace = replay.traces.get(id);
  const isChanged =
    !isSameJson(policy.before, policy.after) ||
    !isSamePlacement(before, after) ||
    Boolean(unschedulable) !== Boolean(failureOf(bindings.before)) ||
    settings.length > 0 ||
    members.some(
      ({ action, failure, dispatching }) =>
        action !== 'none' || failure || dispatching === 'resumed',
    );
  const uncertainties = [
    ...new Set([...(trace?.uncertainties ?? []), ...members.flatMap(memberUncertainties)]),
  ];
  return {
    id,
    workload,
    policy,
    bindings,
    before,
    after,
    unschedulable,
    settings,
    members,
    isDeleted: !now,
    isChanged,
    trace,
    uncertainties,
  };
}

export function outcomesOf(
  replay: Replay,
  ids: Iterable<ObjectId> = replay.traces.keys(),
): TemplateOutcome[] {
  return [...new Set(ids)].sort(compareText).flatMap((id) => outcomeOf(replay, id) ?? []);
}

export const orphansOf = ({ members }: TemplateOutcome) =>
  members.filter(({ action }) => action === 'orphan').map(({ cluster }) => cluster);

/** Whether two runs leave a template the same. */
export function isSameOutcome(a: TemplateOutcome, b: TemplateOutcome): boolean {
  const worksOf = ({ members }: TemplateOutcome) =>
    members.filter(({ hasWork }) => hasWork).map(({ cluster, after }) => [cluster, after]);
  return (
    isSameJson(a.policy.after, b.policy.after) &&
    isSamePlacement(a.after, b.after) &&
    Boolean(a.unschedulable) === Boolean(b.unschedulable) &&
    isSameJson(orphansOf(a), orphansOf(b)) &&
    isSameJson(worksOf(a), worksOf(b))
  );
}
