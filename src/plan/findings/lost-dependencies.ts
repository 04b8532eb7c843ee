// Pods that would go on running, or start, in a cluster that has lost something they refer to.
import { groupBy } from '../../base/collections.ts';
import { listed } from '../../base/text.ts';
import { describeWorkload } from '../../karmada/api/binding.ts';
import { groupKindOf, POD_DEPENDENCY_TYPES, type ObjectType } from '../../kube/kinds.ts';
import { whereaboutsOf, type DependencyReference } from '../../propagation/attach.ts';
import { declaredReferences } from '../../propagation/dependencies.ts';
import { idOf, type ObjectId } from '../../propagation/object-map.ts';
import { builtInRulesFor } from '../../propagation/rules/built-in.ts';
import type { Template } from '../../propagation/templates.ts';
import type { Outcome } from '../outcome.ts';
import type { Replay } from '../replay/replay.ts';
import type { Danger } from './finding.ts';

const POD_DEPENDENCIES = POD_DEPENDENCY_TYPES.map(groupKindOf);

export const isPodDependency = (type: ObjectType) => POD_DEPENDENCIES.includes(groupKindOf(type));

function losesDependency({ workload, members }: Outcome): boolean {
  return isPodDependency(workload) && members.some(({ action }) => action === 'delete');
}

/** By the manifest that the cluster has, where that is known, since an override can change it. */
function referencesOn({ state }: Replay, id: ObjectId, cluster: string): DependencyReference[] {
  const binding = state.bindings.get(id);
  const known = state.standIns.has(id) ? undefined : state.templates.get(id);
  const manifest = (state.works.get(id)?.get(cluster)?.manifest as Template | undefined) ?? known;
  const found = manifest && builtInRulesFor(manifest).dependencies?.(manifest);
  return found ?? (binding ? declaredReferences(binding) : []);
}

const idOfReference = ({ name = '', ...reference }: DependencyReference) =>
  idOf({ ...reference, name });

export function lostDependencies(replay: Replay, outcomes: readonly Outcome[]): Danger[] {
  const lost = outcomes.filter(losesDependency);
  const { state } = replay;
  return [...groupBy(lost, ({ workload }) => workload.namespace ?? '')].flatMap(
    ([namespace, inNamespace]) => {
      const byId = new Map(inNamespace.map((outcome) => [outcome.id, outcome]));
      return state.bindings.entries(namespace).flatMap(([id, binding]) => {
        const clusters =
          state.works.get(id)?.keys() ?? whereaboutsOf(binding).map(({ name }) => name);
        const losses = [...clusters].flatMap((cluster) =>
          referencesOn(replay, id, cluster).flatMap((reference) => {
            const dependency = byId.get(idOfReference(reference));
            const isLost = dependency?.members.some(
              (each) => each.cluster === cluster && each.action === 'delete',
            );
            return dependency && isLost ? { cluster, dependency } : [];
          }),
        );
        const { apiVersion, kind, name } = binding.spec.resource;
        const workload = { apiVersion, kind, namespace, name };
        return Array.from(
          groupBy(losses, ({ dependency }) => dependency),
          ([dependency, group]): Danger => ({
            reason: 'LosesDependency',
            message: `${describeWorkload(workload)} refers to ${describeWorkload(dependency.workload)}, which would be deleted from ${listed(group.map(({ cluster }) => cluster))}`,
            workloads: [workload, dependency.workload],
          }),
        );
      });
    },
  );
}

/** For a cluster that is new to a workload: what it refers to, and Karmada does not send there. */
export function unsentDependencies(replay: Replay, { id, members }: Outcome): string[] {
  const unsent = members
    .filter(({ action }) => action === 'create')
    .flatMap(({ cluster }) =>
      referencesOn(replay, id, cluster).flatMap((reference) => {
        const binding = replay.state.bindings.get(idOfReference(reference));
        const isSent = whereaboutsOf(binding).some(({ name }) => name === cluster);
        const isChecked = reference.kind !== 'PersistentVolumeClaim' && reference.name;
        return isSent || !isChecked ? [] : { cluster, name: `${reference.kind} ${reference.name}` };
      }),
    );
  return Array.from(
    groupBy(unsent, ({ name }) => name),
    ([name, group]) =>
      `it refers to ${name}, which Karmada does not send to ${listed(group.map(({ cluster }) => cluster))}`,
  );
}
