import { describeWorkload, isPlacedOn, keyOf, type Binding } from '../karmada/api/binding.ts';
import { declaredDependencies, holdsData, type Dependencies } from '../propagation/dependencies.ts';
import { describeKey } from '../kube/objects.ts';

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
