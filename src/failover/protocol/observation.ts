import type { Failure } from '../../base/errors.ts';
import type { Binding } from '../../karmada/api/binding.ts';
import { malformedPin } from '../../karmada/api/pins.ts';
import type { Work } from '../../karmada/api/work.ts';
import { evictionFrom, PROGRESS, tasksOf } from './eviction.ts';

/** All that the protocol knows. */
export interface Observation {
  binding: Binding;
  dependencies: Binding[];
  /** By cluster, for the clusters that `worksNeeded` names. Absent where there is no Work. */
  works: ReadonlyMap<string, Work>;
  /** The API server's time. */
  now: number;
}

/** The clusters whose Works the next step may depend on. */
export function worksNeeded(binding: Binding): string[] {
  return tasksOf(binding).flatMap(({ fromCluster }) => {
    const eviction = evictionFrom(binding, fromCluster);
    if (!eviction) return [];
    const hasState = eviction.task.preservedLabelState && !eviction.progress.stateChecked;
    const replacements = hasState ? (binding.spec.clusters ?? []).map(({ name }) => name) : [];
    return eviction.progress.purged ? replacements : [fromCluster, ...replacements];
  });
}

/** For telling the user. The protocol keeps whatever such a record may have been about. */
export function malformedRecord({ binding, dependencies }: Observation): Failure | undefined {
  return PROGRESS.failureOn(binding) ?? dependencies.map(malformedPin).find(Boolean);
}
