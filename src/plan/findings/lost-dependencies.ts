// Pods that would go on running, or start, in a cluster that has lost something they refer to.
import { groupBy, oncePer } from '../../base/collections.ts';
import { listed } from '../../base/text.ts';
import { describeWorkload, type Binding } from '../../karmada/api/binding.ts';
import { groupKindOf, POD_DEPENDENCY_TYPES, type ObjectType } from '../../kube/kinds.ts';
import { sortedWorkTargets, type DependencyReference } from '../../propagation/attach.ts';
import { declaredReferences } from '../../propagation/dependencies.ts';
import { idOf, namespaceIn, type ObjectId } from '../../propagation/object-map.ts';
import { isInEveryNamespace, isOptionalIn } from '../../propagation/optional-references.ts';
import { builtInRulesFor } from '../../propagation/rules/built-in.ts';
import type { Template } from '../../propagation/templates.ts';
import type { MemberOutcome, TemplateOutcome } from '../outcome.ts';
import type { Replay } from '../replay/replay.ts';
import type { Danger } from './finding.ts';

const POD_DEPENDENCIES = POD_DEPENDENCY_TYPES.map(groupKindOf);

export const isPodDependency = (type: ObjectType) => POD_DEPENDENCIES.includes(groupKindOf(type));

function losesDependency({ workload, members }: TemplateOutcome): boolean {
  return isPodDependency(workload) && members.some(({ action }) => action === 'delete');
}

const referencesIn = (manifest: Template) => builtInRulesFor(manifest).dependencies?.(manifest);

/** By the manifest that the cluster has, where that is known, since an override can change it. */
function referencesOn(
  { state }: Replay,
  id: ObjectId,
  cluster: string,
  find = referencesIn,
): DependencyReference[] {
  const binding = state.bindings.get(id);
  const known = state.standIns.has(id) ? undefined : state.templates.get(id);
  const manifest = (state.works.get(id)?.get(cluster)?.manifest as Template | undefined) ?? known;
  const found = manifest && find(manifest);
  return found ?? (binding ? declaredReferences(binding) : []);
}

const idOfReference = ({ name = '', ...reference }: DependencyReference) =>
  idOf({ ...reference, name });

const isDeletedFrom = ({ members }: TemplateOutcome, name: string) =>
  members.some(({ cluster, action }) => cluster === name && action === 'delete');

function lossesOf(
  replay: Replay,
  id: ObjectId,
  binding: Binding,
  lost: Map<ObjectId, TemplateOutcome>,
): Danger[] {
  const held = replay.state.works.get(id);
  const clusters = held ? [...held.keys()] : sortedWorkTargets(binding).map(({ name }) => name);
  const losses = clusters.flatMap((cluster) =>
    referencesOn(replay, id, cluster)
      .flatMap((reference) => lost.get(idOfReference(reference)) ?? [])
      .filter((dependency) => isDeletedFrom(dependency, cluster))
      .map((dependency) => ({ cluster, dependency })),
  );
  const { apiVersion, kind, namespace, name } = binding.spec.resource;
  const workload = { apiVersion, kind, namespace, name };
  const byDependency = groupBy(losses, ({ dependency }) => dependency.workload);
  return Array.from(byDependency, ([dependency, group]) => {
    const from = listed(group.map(({ cluster }) => cluster));
    return {
      reason: 'LosesDependency',
      message: `${describeWorkload(workload)} refers to ${describeWorkload(dependency)}, which would be deleted from ${from}`,
      workloads: [workload, dependency],
    };
  });
}

export function lostDependencies(replay: Replay, outcomes: readonly TemplateOutcome[]): Danger[] {
  const lost = new Map(outcomes.filter(losesDependency).map((each) => [each.id, each]));
  const namespaces = new Set([...lost.keys()].map(namespaceIn));
  return [...namespaces]
    .flatMap((namespace) => replay.state.bindings.entries(namespace))
    .flatMap(([id, binding]) => lossesOf(replay, id, binding, lost));
}

/** What a member's copy comes to refer to. The claims of a new copy are the safety check's concern. */
function newReferences(
  replay: Replay,
  id: ObjectId,
  { cluster, action, before }: MemberOutcome,
  find: typeof referencesIn,
): DependencyReference[] {
  const references = () => referencesOn(replay, id, cluster, find).filter(({ name }) => name);
  if (action === 'create') {
    return references().filter(({ kind }) => kind !== 'PersistentVolumeClaim');
  }
  const old = before as Template | undefined;
  const earlier = action === 'update' && old && find(old);
  if (!earlier) return [];
  const known = new Set(earlier.map(idOfReference));
  return references().filter((each) => !known.has(idOfReference(each)));
}

/** What a workload comes to refer to in a cluster, and Karmada does not send there. */
export function unsentDependencies(replay: Replay, { id, members }: TemplateOutcome): string[] {
  const isSent = (reference: DependencyReference, cluster: string) =>
    sortedWorkTargets(replay.state.bindings.get(idOfReference(reference))).some(
      ({ name }) => name === cluster,
    );
  const find = oncePer(referencesIn);
  const unsent = members.flatMap((member) =>
    newReferences(replay, id, member, find)
      .filter((each) => !isInEveryNamespace(each) && !isOptionalIn(member.after, each))
      .filter((reference) => !isSent(reference, member.cluster))
      .map(({ kind, name }) => ({ cluster: member.cluster, name: `${kind} ${name}` })),
  );
  return Array.from(
    groupBy(unsent, ({ name }) => name),
    ([name, group]) =>
      `it refers to ${name}, which Karmada does not send to ${listed(group.map(({ cluster }) => cluster))}`,
  );
}
