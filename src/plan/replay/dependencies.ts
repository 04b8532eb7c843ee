// What the controller for dependencies does: each follows the workloads that need it.
import { Failure } from '../../base/errors.ts';
import { isSameJson } from '../../base/json.ts';
import { withAnnotations } from '../../karmada/api/binding-edits.ts';
import { DEPENDENCIES_ANNOTATION, keyOf, type Binding } from '../../karmada/api/binding.ts';
import { follows } from '../../karmada/api/pins.ts';
import { describeRelease } from '../../karmada/api/version.ts';
import { isSameType } from '../../kube/kinds.ts';
import { describeKey } from '../../kube/objects.ts';
import {
  refersTo,
  withParent,
  withSettingsOfParents,
  withSettingsOfWriter,
  type DependencyReference,
} from '../../propagation/attach.ts';
import { declaredReferences } from '../../propagation/dependencies.ts';
import { idOf, idOfObject, type ObjectId } from '../../propagation/object-map.ts';
import { bindingFor } from '../../propagation/refresh.ts';
import { guessDependencies } from '../../propagation/rules/built-in.ts';
import { UnseenRule } from '../../propagation/rules/interpreter.ts';
import type { Template } from '../../propagation/templates.ts';
import type { Replay } from './replay.ts';

/** Undefined where Karmada leaves the dependencies as they are. */
async function referencesOf(replay: Replay, id: ObjectId, parent: Binding) {
  const { state, before, interpreter } = replay;
  const template = state.templates.get(id);
  const standIn = state.standIns.get(id);
  const answer = template && !standIn ? await interpreter.dependencies(template) : undefined;
  if (answer instanceof Failure) replay.trace(id).ruleFailure = answer;
  if (!standIn && !(answer instanceof UnseenRule)) {
    return answer instanceof Failure ? undefined : answer;
  }

  const wasRecorded =
    before.bindings.get(id)?.spec.propagateDeps &&
    isSameJson(template?.spec, before.templates.get(id)?.spec);
  const recorded = declaredReferences(parent);
  if (wasRecorded) return recorded;
  replay.addUncertainty(id, answer instanceof UnseenRule ? answer.uncertainty : standIn?.reason);
  if (!template || standIn) return recorded;

  // What the guess explains of the record follows the edit, and the rest is kept.
  const old = before.templates.get(id);
  const explained = old ? guessDependencies(old) : [];
  const isExplained = ({ kind, name }: DependencyReference) =>
    explained.some((each) => each.kind === kind && each.name === name);
  return [...recorded.filter((each) => !isExplained(each)), ...guessDependencies(template)];
}

function objectsOf(replay: Replay, id: ObjectId, reference: DependencyReference): Template[] {
  const { templates } = replay.state;
  const { name, namespace = '' } = reference;
  const named = name ? templates.get(idOf({ ...reference, name })) : undefined;
  if (named) return [named];
  replay.soughtTypes.push(reference);
  replay.addUncertainty(id, replay.setting.gapIn(reference)?.reason);
  return name ? [] : templates.values(namespace).filter((each) => refersTo(reference, each));
}

const isFirstOfKind = (reference: DependencyReference, at: number, all: DependencyReference[]) =>
  all.findIndex((each) => isSameType(each, reference)) === at;

const inheritedBy = ({ spec }: Binding) =>
  `${spec.conflictResolution === 'Overwrite'} ${spec.preserveResourcesOnDeletion === true}`;

const STUCK =
  'it is pinned, so Karmada turns neither its conflictResolution nor its preserveResourcesOnDeletion off';

export class Distributor {
  private readonly replay: Replay;
  /** For each parent's binding, what follows it. */
  private readonly followers = new Map<string, Set<ObjectId>>();
  /** The latest of each binding that was, or became, a parent. */
  private readonly parents = new Map<string, Binding>();
  /** Where the last writer wins: for each dependency, what each parent has written to it. */
  private readonly written = new Map<ObjectId, Map<string, string>>();

  constructor(replay: Replay) {
    this.replay = replay;
    for (const [id, binding] of replay.before.bindings.entries()) {
      if (binding.spec.propagateDeps) this.parents.set(keyOf(binding), binding);
      for (const key of (binding.spec.requiredBy ?? []).map(describeKey)) {
        // An entry that names the binding itself is a pin, which is not Karmada's to remove.
        if (key !== keyOf(binding)) {
          this.followers.set(key, (this.followers.get(key) ?? new Set<ObjectId>()).add(id));
        }
      }
    }
  }

  /** A template was created, edited or deleted, which wakes the workloads that have declared it. */
  wakeParentsOf(versions: Template[]): void {
    const [{ kind, metadata } = {}] = versions;
    for (const [id, binding] of this.replay.state.bindings.entries(metadata?.namespace ?? '')) {
      if (!binding.metadata.annotations?.[DEPENDENCIES_ANNOTATION]?.includes(`"${kind}"`)) continue;
      const declared = declaredReferences(binding);
      const watched = this.replay.release.watchesOnlyFirstDependency
        ? declared.filter(isFirstOfKind)
        : declared;
      const isDeclared = watched.some((each) =>
        versions.some((version) => refersTo(each, version)),
      );
      if (isDeclared) this.replay.toDistribute.add(id);
    }
  }

  async distribute(id: ObjectId): Promise<void> {
    const { replay } = this;
    const current = replay.state.bindings.get(id);
    const parent = current ?? replay.before.bindings.get(id);
    if (!parent || !replay.setting.model.gates.PropagateDeps) return;
    const references = current?.spec.propagateDeps ? await referencesOf(replay, id, parent) : [];
    if (!references) return;
    if (current?.spec.propagateDeps) {
      replay.state.bindings.set(
        id,
        withAnnotations(current, { [DEPENDENCIES_ANNOTATION]: JSON.stringify(references) }),
      );
    }
    const key = keyOf(parent);
    const needed = new Set(
      references.flatMap((each) => objectsOf(replay, id, each)).map(idOfObject),
    );
    this.parents.set(key, parent);
    for (const each of new Set([...needed, ...(this.followers.get(key) ?? [])])) {
      this.follow(each, parent, needed.has(each));
      for (const uncertainty of replay.trace(id).uncertainties) {
        replay.addUncertainty(each, uncertainty);
      }
    }
    this.followers.set(key, needed);
  }

  private follow(id: ObjectId, parent: Binding, isNeeded: boolean): void {
    const { templates, bindings } = this.replay.state;
    const [template, old] = [templates.get(id), bindings.get(id)];
    const binding = template && isNeeded ? bindingFor(template, old) : old;
    if (!binding) return;
    const attached = withParent(binding, parent, isNeeded);
    if (!this.replay.release.combinesParentSettings) {
      return this.overwrite(
        id,
        withSettingsOfWriter(attached, isNeeded ? parent : undefined),
        parent,
      );
    }
    const parents = (attached.spec.requiredBy ?? []).flatMap(
      (each) => this.parents.get(describeKey(each)) ?? [],
    );
    const combined = withSettingsOfParents(attached, parents);
    this.replay.setBinding(id, combined);
    // A pin makes it a parent of its own.
    if (!follows(attached, attached.metadata.name)) return;
    const stuck = withSettingsOfParents(attached, [...parents, attached]);
    if (inheritedBy(stuck) !== inheritedBy(combined)) this.replay.addUncertainty(id, STUCK);
  }

  /** Parents that are woken together race, with each other and with its own policy. */
  private overwrite(id: ObjectId, binding: Binding, parent: Binding): void {
    const { replay } = this;
    const written = this.written.get(id) ?? new Map<string, string>();
    const own = replay.state.bindings.get(id);
    const isRefreshed = replay.traces.get(id)?.decision && own?.spec.placement;
    if (isRefreshed && written.size === 0) written.set(keyOf(own), inheritedBy(own));
    this.written.set(id, written.set(keyOf(parent), inheritedBy(binding)));
    replay.setBinding(id, binding);
    if (new Set(written.values()).size === 1) return;
    replay.addUncertainty(
      id,
      `the policies that send it differ in conflictResolution or preserveResourcesOnDeletion, and on ${describeRelease(replay.release)} the last to write wins`,
    );
  }
}
