// What the controller for Works does with a binding: deletes its orphans, and renders the rest.
import { Failure } from '../../base/errors.ts';
import { isSameJson } from '../../base/json.ts';
import { tasksOf, type Binding } from '../../karmada/api/binding.ts';
import type { OverridePolicy } from '../../karmada/api/policy.ts';
import { CLUSTER_OVERRIDE_POLICIES, OVERRIDE_POLICIES } from '../../karmada/api/resources.ts';
import { sharesByName } from '../../karmada/api/targets.ts';
import { describeRelease } from '../../karmada/api/version.ts';
import { workTargetsOf } from '../../propagation/attach.ts';
import { hangsOnOrder } from '../../propagation/completions.ts';
import type { ObjectId } from '../../propagation/object-map.ts';
import { prune } from '../../propagation/prune.ts';
import {
  evictingClusters,
  isRevised,
  renderAll,
  type Rendering,
} from '../../propagation/render.ts';
import { Interpreter } from '../../propagation/rules/interpreter.ts';
import { selects } from '../../propagation/selectors.ts';
import { workSettingsOf } from '../../propagation/state/stand-ins.ts';
import { NO_WORKS, type HeldWork } from '../../propagation/state/state.ts';
import type { Template } from '../../propagation/templates.ts';
import type { Replay } from './replay.ts';

/** An override policy is created, edited or deleted. Each version wakes what it selects. */
export function wakeOverride(replay: Replay, policy: OverridePolicy): void {
  const { bindings, templates, standIns } = replay.state;
  const selectsByLabel = policy.spec.resourceSelectors?.some(({ labelSelector }) => labelSelector);
  for (const [id, { spec }] of bindings.entries(policy.metadata.namespace)) {
    const template = templates.get(id);
    const maySelect =
      selectsByLabel &&
      standIns.get(id)?.hasLabels === false &&
      policy.spec.resourceSelectors?.some(({ kind }) => kind === spec.resource.kind);
    if (!template || !(maySelect || selects(policy, template))) continue;
    replay.trace(id).hasNewOverrides = true;
    replay.toRender.add(id);
  }
}

const isLeaving = ({ state }: Replay, cluster: string) =>
  state.clusters.get(cluster)?.metadata.deletionTimestamp !== undefined;

export function deleteWorks(
  replay: Replay,
  id: ObjectId,
  stays: (cluster: string) => boolean,
): void {
  const works = [...(replay.state.works.get(id) ?? NO_WORKS)];
  const kept = works.filter(([cluster]) => stays(cluster) && !isLeaving(replay, cluster));
  if (kept.length === works.length) return;
  const trace = replay.trace(id);
  for (const work of works) if (!kept.includes(work)) trace.deletedFrom.set(...work);
  replay.state.works.set(id, new Map(kept));
}

const sharesOf = (binding: Binding | undefined) =>
  sharesByName(binding ? workTargetsOf(binding) : []);

/** Without the template, all that is known is which Works are written. */
function unknownManifests(
  replay: Replay,
  id: ObjectId,
  binding: Binding,
): [string, Partial<HeldWork>][] {
  const earlier = sharesOf(replay.before.bindings.get(id));
  const { hasNewOverrides } = replay.trace(id);
  return workTargetsOf(binding).map(({ name, replicas = 0 }) => {
    const old = replay.before.works.get(id)?.get(name);
    const isResized = isRevised(binding, replay.release) && earlier.get(name) !== replicas;
    if (old && !isResized && !hasNewOverrides) return [name, { manifest: old.manifest }];
    replay.addUncertainty(id, replay.state.standIns.get(id)?.reason);
    return [name, { isRewritten: true }];
  });
}

/** Where the rule for the share cannot be run, the Works that it made before may settle the matter. */
async function guessConfirmer(replay: Replay, id: ObjectId, binding: Binding) {
  const { before, setting } = replay;
  const [template, old] = [before.templates.get(id), before.bindings.get(id)];
  const interpreter = new Interpreter(before, setting.runner, setting.release);
  const guessed = [...(template && old ? await renderAll(template, old, before, interpreter) : [])];
  const [oldShares, shares] = [sharesOf(old), sharesOf(binding)];
  return (cluster: string, { manifest, revised, guess }: Rendering) => {
    let isConfirmed = false;
    for (const [name, earlier] of guessed) {
      const held = before.works.get(id)?.get(name);
      if (earlier instanceof Failure || !held?.source || !held.manifest) continue;
      const hasSameShare = oldShares.get(name) === shares.get(cluster);
      if (!hasSameShare || !isSameJson(earlier.revised.spec, revised.spec)) continue;
      if (name === cluster && isSameJson(earlier.manifest, manifest)) return held.manifest;
      isConfirmed ||= isSameJson(earlier.manifest, prune(held.manifest));
    }
    if (!isConfirmed) replay.addUncertainty(id, guess?.uncertainty);
    return manifest;
  };
}

/** Why override policies that may apply to the template are missing, for each kind that is. */
export function unreadOverrides({ setting }: Replay, { metadata }: Template): string[] {
  const kinds = metadata.namespace
    ? [OVERRIDE_POLICIES, CLUSTER_OVERRIDE_POLICIES]
    : [CLUSTER_OVERRIDE_POLICIES];
  return kinds.flatMap((kind) => setting.gapIn(kind)?.reason ?? []);
}

export function preservedLabelsUncertainty({ setting }: Replay, binding: Binding) {
  const hasLabels =
    setting.model.gates.StatefulFailoverInjection &&
    tasksOf(binding).some((task) => task.preservedLabelState);
  return hasLabels ? 'Karmada adds the labels that its eviction has preserved' : undefined;
}

async function renderedManifests(replay: Replay, id: ObjectId, binding: Binding) {
  const { state, interpreter } = replay;
  const template = state.templates.get(id);
  if (!template || state.standIns.has(id)) return unknownManifests(replay, id, binding);
  const renderings = await renderAll(template, binding, state, interpreter);
  replay.trace(id).renderings = renderings;
  if (renderings.size > 0) replay.addUncertainty(id, unreadOverrides(replay, template)[0]);
  replay.addUncertainty(id, preservedLabelsUncertainty(replay, binding));
  if (replay.trace(id).isScheduled && hangsOnOrder(template, binding, replay.release)) {
    replay.addUncertainty(
      id,
      `${describeRelease(replay.release)} hands out completions in the order in which the scheduler lists the clusters, which is not known`,
    );
  }
  let confirmGuess: Awaited<ReturnType<typeof guessConfirmer>> | undefined;
  const manifests: [string, Partial<HeldWork>][] = [];
  for (const [cluster, rendering] of renderings) {
    if (rendering instanceof Failure) continue;
    if (rendering.guess) confirmGuess ??= await guessConfirmer(replay, id, binding);
    manifests.push([
      cluster,
      { manifest: confirmGuess?.(cluster, rendering) ?? rendering.manifest },
    ]);
  }
  return manifests;
}

async function renderedWorks(replay: Replay, id: ObjectId): Promise<[string, HeldWork][]> {
  const binding = replay.state.bindings.get(id);
  if (!binding) return [];
  return (await renderedManifests(replay, id, binding))
    .filter(([cluster]) => !isLeaving(replay, cluster))
    .map(([cluster, content]) => [
      cluster,
      Object.assign(workSettingsOf(binding, cluster), content),
    ]);
}

/** Renders the Works that there are, and neither creates nor deletes one. */
export async function rewriteWorks(replay: Replay, id: ObjectId): Promise<void> {
  const held = replay.state.works.get(id) ?? NO_WORKS;
  const rewritten = (await renderedWorks(replay, id)).filter(([cluster]) => held.has(cluster));
  replay.state.works.set(id, new Map([...held, ...rewritten]));
}

export async function syncWorks(replay: Replay, id: ObjectId): Promise<void> {
  const { state } = replay;
  const binding = state.bindings.get(id);
  const staying = new Set(
    binding ? [...sharesOf(binding).keys(), ...evictingClusters(binding, replay.release)] : [],
  );
  deleteWorks(replay, id, (cluster) => staying.has(cluster));
  const kept = state.works.get(id) ?? NO_WORKS;
  const works = new Map([...kept, ...(await renderedWorks(replay, id))]);
  state.works.set(id, works);
  const trace = replay.trace(id);
  trace.wasEmptied ||= works.size === 0 && trace.deletedFrom.size > 0;
}
