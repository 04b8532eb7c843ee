// The workloads that a change does not reach, or cuts off from later changes.
import { groupBy, sumOf } from '../../base/collections.ts';
import { Failure } from '../../base/errors.ts';
import { isSameJson, textAt, type JsonObject } from '../../base/json.ts';
import { count, listed } from '../../base/text.ts';
import { admits } from '../../karmada/api/affinity.ts';
import {
  describeWorkload,
  isDivided,
  workloadOf,
  type Binding,
  type Target,
} from '../../karmada/api/binding.ts';
import { describeObject, rulesOf, type OverridePolicy } from '../../karmada/api/policy.ts';
import { isNamespace } from '../../kube/kinds.ts';
import { workTargetsOf } from '../../propagation/attach.ts';
import type { ObjectId } from '../../propagation/object-map.ts';
import { prune } from '../../propagation/prune.ts';
import { renderAll } from '../../propagation/render.ts';
import { selects } from '../../propagation/selectors.ts';
import { whyNeverPropagated } from '../../propagation/templates.ts';
import { predict } from '../../scheduler/predict.ts';
import { changesObject, type Edit } from '../change/edit.ts';
import { keepsOwnReplicas, replicasIn } from '../copies.ts';
import type { TemplateOutcome } from '../outcome.ts';
import type { Replay } from '../replay/replay.ts';
import type { Surprise, SurpriseReason } from './finding.ts';

/** `text` follows the names of the workloads, and "would". */
type SurpriseText = { reason: SurpriseReason; text: string; hint?: string };

const STAYS = 'what runs stays and looks healthy, but no later edit reaches it';

function causeOf(
  replay: Replay,
  outcome: TemplateOutcome,
  isEdited: boolean,
): SurpriseText | undefined {
  const { id, trace, policy, after, bindings } = outcome;
  const template = replay.state.templates.get(id);
  if (!template) return undefined;
  const never = whyNeverPropagated(template);
  if (never) {
    return isEdited
      ? { reason: 'NotPropagated', text: `not be propagated, since ${never}` }
      : undefined;
  }

  const decision = trace?.decision;
  if (decision?.outcome === 'MissingOverride') {
    const text = `be held up, since ${describeObject(decision.policy)} waits for the override ${listed(decision.names)}`;
    return {
      reason: 'MissingOverride',
      text,
      hint: 'create it, or take it out of dependentOverrides',
    };
  }
  if (decision?.outcome === 'StaleClaim') {
    const text = `be frozen, since ${describeObject(decision.policy)} no longer matches and keeps its claim; ${STAYS}`;
    return {
      reason: 'Frozen',
      text,
      hint: "edit that policy's spec, to select it again or to release it",
    };
  }
  if (decision?.outcome !== 'NoPolicy' || isNamespace(template)) return undefined;
  if (bindings.after?.spec.clusters?.length && (policy.before || isEdited)) {
    const cause = policy.before
      ? `${describeWorkload(policy.before)} releases it, and no other policy matches`
      : 'no policy matches';
    return {
      reason: 'Frozen',
      text: `be frozen, since ${cause}; ${STAYS}`,
      hint: 'to take it off the members, delete it too',
    };
  }
  return isEdited && after.length === 0
    ? { reason: 'NotPropagated', text: 'not be propagated, since no policy matches' }
    : undefined;
}

/** A Work deletes only the object that it names at the time. */
function renaming({ members }: TemplateOutcome): SurpriseText | undefined {
  const identityOf = (manifest: JsonObject) =>
    ['namespace', 'name'].map((field) => textAt(manifest, 'metadata', field));
  const renamed = members.filter(
    ({ before, after }) => before && after && !isSameJson(identityOf(before), identityOf(after)),
  );
  if (renamed.length === 0) return undefined;
  const clusters = listed(renamed.map(({ cluster }) => cluster));
  return {
    reason: 'Renamed',
    text: `be created again on ${clusters}, since an override changes its name or namespace`,
    hint: 'Karmada leaves the old object there, and it must be deleted by hand',
  };
}

function retention({ members }: TemplateOutcome): SurpriseText | undefined {
  const ignoring = members
    .filter(keepsOwnReplicas)
    .filter(({ before, after }) => replicasIn(before) !== replicasIn(after));
  if (ignoring.length === 0) return undefined;
  return {
    reason: 'KeepsReplicas',
    text: `not be scaled on ${listed(ignoring.map(({ cluster }) => cluster))}`,
    hint: 'with the label resourcetemplate.karmada.io/retain-replicas, each member keeps its own count',
  };
}

export function surprisesOfWorkloads(
  replay: Replay,
  outcomes: readonly TemplateOutcome[],
  edits: readonly Edit[],
): Surprise[] {
  const edited = new Set(edits.filter(changesObject).map(({ id }) => id));
  const found = outcomes.flatMap((outcome) => {
    const cause =
      causeOf(replay, outcome, edited.has(outcome.id)) ?? renaming(outcome) ?? retention(outcome);
    return cause ? { ...cause, workload: outcome.workload } : [];
  });
  return Array.from(groupBy(found, ({ text }) => text).values(), (group) => {
    const [{ reason, text, hint }] = group;
    const workloads = group.map(({ workload }) => workload);
    return {
      reason,
      message: `${listed(workloads.map(describeWorkload))} would ${text}`,
      workloads,
      hint,
    };
  });
}

/** The bindings on an edited cluster that some override rule has come to reach, or ceased to. */
export function retargetedBindings(
  { before, state, release }: Replay,
  edits: readonly Edit[],
): ObjectId[] {
  return edits.flatMap((edit) => {
    const old = edit.role === 'cluster' && before.clusters.get(edit.object.name);
    const now = state.clusters.get(edit.object.name);
    if (!old || !now) return [];
    const isRetargeted = (policy: OverridePolicy) =>
      rulesOf(policy).some(
        ({ targetCluster }) =>
          admits(targetCluster, old, release) !== admits(targetCluster, now, release),
      );
    const retargeted = state.overrides.values().filter(isRetargeted);
    return state.bindings.entries().flatMap(([id, binding]) => {
      const template = state.templates.get(id);
      const isThere = workTargetsOf(binding).some(({ name }) => name === edit.object.name);
      return template && isThere && retargeted.some((policy) => selects(policy, template))
        ? [id]
        : [];
    });
  });
}

/** Whether rendering it now would give some member another manifest. */
async function isStale({ state, interpreter }: Replay, id: ObjectId, binding: Binding) {
  const template = state.templates.get(id);
  if (!template || state.standIns.has(id)) return false;
  const renderings = await renderAll(template, binding, state, interpreter);
  return [...renderings].some(([cluster, rendering]) => {
    const held = state.works.get(id)?.get(cluster)?.manifest;
    return held && (rendering instanceof Failure || !isSameJson(prune(held), rendering.manifest));
  });
}

export async function staleOverrides(replay: Replay, edits: readonly Edit[]): Promise<Surprise[]> {
  const workloads = [];
  for (const id of new Set(retargetedBindings(replay, edits))) {
    const binding = replay.state.bindings.get(id);
    if (binding && (await isStale(replay, id, binding))) workloads.push(workloadOf(binding));
  }
  if (workloads.length === 0) return [];
  const message = `${listed(workloads.map(describeWorkload))} would keep the old overrides for now, since a Cluster's edit renders nothing`;
  const hint =
    "they change with the next edit of the workload or an override, or when Karmada's controller restarts";
  return [{ reason: 'StaleOverride', message, workloads, hint }];
}

/** Karmada moves no Divided workload to a cluster that joins. */
export function unusedRoom(replay: Replay, edits: readonly Edit[]): Surprise[] {
  const joined = edits.filter(({ role, action }) => role === 'cluster' && action === 'create');
  const divided = joined.length > 0 ? replay.state.bindings.values().filter(isDivided) : [];
  const fresh = divided.map((binding) => ({
    binding,
    after: predict(binding, replay.clusterState, { fresh: true }).after,
  }));
  return joined.flatMap(({ object: { name } }): Surprise[] => {
    const shareOn = (targets: readonly Target[] = []) =>
      targets.find((each) => each.name === name)?.replicas ?? 0;
    const gainOf = ({ binding, after }: (typeof fresh)[number]) =>
      shareOn(after) - shareOn(binding.spec.clusters);
    const movers = fresh.filter((each) => gainOf(each) > 0);
    if (movers.length === 0) return [];
    const replicas = count(sumOf(movers, gainOf), 'replica');
    return [
      {
        reason: 'Stays',
        message: `Divided workloads stay where they are; a rebalance would move ${replicas} of ${count(movers.length, 'workload')} to ${name}`,
        workloads: movers.map(({ binding }) => workloadOf(binding)),
      },
    ];
  });
}
