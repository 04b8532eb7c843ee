// The data that a member would lose by a move.
import {
  describeWorkload,
  isPlacedOn,
  keyOf,
  type Binding,
  type Workload,
} from '../karmada/api/binding.ts';
import { describeKey, groupOf } from '../kube/objects.ts';
import { declaredDependencies, type Dependencies } from '../propagation/dependencies.ts';

const DATA_KINDS = new Set([
  '/Namespace',
  '/PersistentVolume',
  '/PersistentVolumeClaim',
  'apiextensions.k8s.io/CustomResourceDefinition',
]);

/** Whether taking it off a member deletes what it holds there. */
export function holdsData({ apiVersion, kind }: Pick<Workload, 'apiVersion' | 'kind'>): boolean {
  return DATA_KINDS.has(`${groupOf(apiVersion)}/${kind}`);
}

/** Whether a dependency stays on a cluster for a reason other than this owner. */
function staysAnyway(dependency: Binding, owner: Binding, cluster: string): boolean {
  const others = (dependency.spec.requiredBy ?? []).filter(
    (each) => describeKey(each) !== keyOf(owner),
  );
  const isRequired = others.some(({ clusters = [] }) =>
    clusters.some(({ name }) => name === cluster),
  );
  return isRequired || isPlacedOn(dependency, cluster);
}

/** What would be deleted, with all that it holds, if the binding left a cluster. */
export function dataLeaving(
  binding: Binding,
  cluster: string,
  dependencies: Dependencies,
): string[] {
  const bound = dependencies.of(binding);
  const known = new Set(bound.map(({ spec }) => describeWorkload(spec.resource)));
  const leaving = [
    binding.spec.resource,
    ...bound
      .filter((each) => !staysAnyway(each, binding, cluster))
      .map(({ spec }) => spec.resource),
    ...declaredDependencies(binding).filter((each) => !known.has(describeWorkload(each))),
  ];
  return leaving.filter(holdsData).map(describeWorkload);
}
