// Stores the edits of a change, and lets Karmada's controllers settle after each step.
import { isSameJson, withField, type JsonObject } from '../../base/json.ts';
import type { Cluster } from '../../karmada/api/cluster.ts';
import { onEveryCluster } from '../../propagation/attach.ts';
import { claimOn, withClaimOf } from '../../propagation/claim.ts';
import { bindingFor } from '../../propagation/refresh.ts';
import type { PropagationState } from '../../propagation/state/state.ts';
import { reachesEveryCluster, type Template } from '../../propagation/templates.ts';
import { NEW_UID, type Edit } from '../change/edit.ts';
import { overtakenPreemptors, wakeDeletedPolicy, wakePolicy, wakeTemplate } from './claims.ts';
import { Distributor } from './dependencies.ts';
import { Replay, type ReplayOptions } from './replay.ts';
import { wakeCluster } from './schedule.ts';
import { runControllers } from './run-controllers.ts';
import { deleteWorks, wakeOverride } from './works.ts';

type EditOf<R> = Extract<Edit, { role: R }>;

/** What an edit sets off, once all edits of its step are stored. */
type Wake = () => void | Promise<void>;

function withoutKarmadaKeys(template: Template): JsonObject {
  const kept = (map: Record<string, string> = {}) =>
    Object.fromEntries(Object.entries(map).filter(([key]) => !key.includes('.karmada.io')));
  const { labels, annotations } = template.metadata;
  return { ...template, metadata: { labels: kept(labels), annotations: kept(annotations) } };
}

function spreadNamespace(replay: Replay, id: string, template: Template): void {
  if (!reachesEveryCluster(template)) return;
  const { bindings, clusters } = replay.state;
  const joined = [...clusters.values()].filter(({ metadata }) => !metadata.deletionTimestamp);
  const names = joined.map(({ metadata }) => metadata.name);
  replay.setBinding(id, onEveryCluster(bindingFor(template, bindings.get(id)), names));
}

function storeTemplate(replay: Replay, distributor: Distributor, edit: EditOf<'template'>): Wake {
  const { id } = edit;
  const { state, before, setting } = replay;
  const [live, old] = [before.templates.get(id), state.templates.get(id)];
  let template = edit.after;
  // An earlier step may have changed its claim, which a patch would leave alone.
  if (template && old && live && isSameJson(claimOn(template), claimOn(live))) {
    template = withClaimOf(template, old);
  }
  if (template?.metadata.uid === NEW_UID && setting.uid) {
    template = withField(template, ['metadata', 'uid'], setting.uid) as Template;
  }
  state.templates.set(id, template);
  state.standIns.delete(id);
  return async () => {
    if (template) spreadNamespace(replay, id, template);
    else replay.setBinding(id, undefined);
    const isByKarmada = Boolean(
      old && template && isSameJson(withoutKarmadaKeys(old), withoutKarmadaKeys(template)),
    );
    await wakeTemplate(replay, id, isByKarmada);
    distributor.wakeParentsOf([old, template].filter((each) => each !== undefined));
  };
}

function storePolicy(replay: Replay, edit: EditOf<'policy'>): Wake {
  const { id, after, storesNothing } = edit;
  const { policies, standIns } = replay.state;
  const old = policies.get(id);
  const wasStandIn = standIns.delete(id);
  policies.set(id, after);
  return async () => {
    if (!after) return old && wakeDeletedPolicy(replay, old);
    const isWoken = wasStandIn || (replay.release.wakesOnPolicyMetadata && !storesNothing);
    if (!isWoken && isSameJson(old?.spec, after.spec)) return;
    for (const policy of [after, ...(old ? overtakenPreemptors(replay, old, after) : [])]) {
      await wakePolicy(replay, policy);
    }
  };
}

function storeOverride(replay: Replay, { id, object, after }: EditOf<'override'>): Wake {
  const { overrides, policies } = replay.state;
  const old = overrides.get(id);
  overrides.set(id, after);
  return async () => {
    if (isSameJson(old?.spec, after?.spec)) return;
    for (const version of [old, after]) if (version) wakeOverride(replay, version);
    // A policy that waits for it has been trying again all along.
    const waiting = old ? [] : policies.values(object.namespace ?? '');
    for (const policy of waiting) {
      if (policy.spec.dependentOverrides?.includes(object.name)) await wakePolicy(replay, policy);
    }
  };
}

function storeCluster(replay: Replay, { object, after }: EditOf<'cluster'>): Wake {
  const old = replay.state.clusters.get(object.name);
  // A Cluster stays, as being deleted, until every binding has left it.
  const leaving = old && { ...old, metadata: { ...old.metadata, deletionTimestamp: 'now' } };
  const now: Cluster | undefined = after ?? leaving;
  if (now) replay.setCluster(now);
  return () => {
    if (now) wakeCluster(replay, old, now);
    if (old && after) return;
    for (const [id, template] of replay.state.templates.entries('')) {
      spreadNamespace(replay, id, template);
    }
    for (const [id] of after ? [] : replay.state.works.entries()) {
      deleteWorks(replay, id, () => true);
    }
  };
}

function store(replay: Replay, distributor: Distributor, edit: Edit): Wake | undefined {
  switch (edit.role) {
    case 'template':
      return storeTemplate(replay, distributor, edit);
    case 'policy':
      return storePolicy(replay, edit);
    case 'override':
      return storeOverride(replay, edit);
    case 'cluster':
      return storeCluster(replay, edit);
    case 'customization':
      if (edit.after) replay.state.customizations.set(edit.object.name, edit.after);
      else replay.state.customizations.delete(edit.object.name);
      return undefined;
    case 'other':
      return undefined;
  }
}

/** Karmada sees all the edits of one step at the same moment. */
export async function replaySteps(
  before: PropagationState,
  steps: readonly (readonly Edit[])[],
  setting: ReplayOptions,
): Promise<Replay> {
  const replay = new Replay(before, setting);
  const distributor = new Distributor(replay);
  for (const edits of steps) {
    for (const { id, uncertainty } of edits.filter(({ role }) => role === 'template')) {
      replay.trace(id);
      replay.addUncertainty(id, uncertainty);
    }
    const effective = edits.filter(({ action }) => action !== 'none');
    const wakes = effective.map((edit) => store(replay, distributor, edit));
    for (const wake of wakes) await wake?.();
    await runControllers(replay, distributor);
  }
  return replay;
}
