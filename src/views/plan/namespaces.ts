// A cluster that joins or leaves gains or loses every Namespace, which is said once.
import { groupBy } from '../../base/collections.ts';
import { count, listed } from '../../base/text.ts';
import { isNamespace } from '../../kube/kinds.ts';
import type { PlannedWorkload } from '../../plan/planner.ts';

/** Whether all that happens to it is that it follows the clusters. */
export function onlyFollowsClusters(planned: PlannedWorkload): boolean {
  const { workload, policy, before, isDeleted, members } = planned;
  const isRendered = members.every(({ action, failure }) => action !== 'update' && !failure);
  const stays = before.length > 0 && !isDeleted;
  return isNamespace(workload) && stays && isRendered && !policy.before && !policy.after;
}

function fateOf({ members }: PlannedWorkload): string {
  const where = (wanted: string, verb: string) => {
    const clusters = members
      .filter(({ action }) => action === wanted)
      .map(({ cluster }) => cluster);
    return clusters.length > 0 ? [`${verb} ${listed(clusters)}`] : [];
  };
  return [...where('create', 'created on'), ...where('delete', 'deleted from')].join(', ');
}

export function describeNamespaces(workloads: readonly PlannedWorkload[]): string[] {
  const following = workloads.filter((each) => each.isChanged && onlyFollowsClusters(each));
  return Array.from(
    groupBy(following, fateOf),
    ([fate, group]) => `${count(group.length, 'Namespace')}: ${fate}`,
  );
}
