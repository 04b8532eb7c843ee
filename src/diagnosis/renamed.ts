// Karmada looks for the template's own name in each Work. If an override has changed that in one
// of them, it stops writing the binding's status, for every member.
import type { JsonObject } from '../base/json.ts';
import { listed } from '../base/text.ts';
import { describeWorkload, workloadOf, type Workload } from '../karmada/api/binding.ts';
import { asInMember } from '../karmada/api/work.ts';
import { reachesEveryCluster } from '../propagation/templates.ts';
import type { ClusterStatus } from './cluster-link.ts';
import type { TemplateFacts } from './facts.ts';
import { problem, stateOf, type Problem } from './problem.ts';

const HINT =
  'take the name and namespace out of the override, then delete the Work of the renamed copy; `status --pods` shows what runs';

function renamedIn(manifest: JsonObject | undefined, workload: Workload): Workload | undefined {
  const copy = asInMember(workload, manifest);
  const isSame =
    copy.name === workload.name && (!workload.namespace || copy.namespace === workload.namespace);
  return isSame ? undefined : copy;
}

export function renamingProblem(
  { binding, template }: TemplateFacts,
  clusters: readonly ClusterStatus[],
): Problem | undefined {
  if (!binding || reachesEveryCluster(template)) return undefined;
  const workload = workloadOf(binding);
  const copies = clusters.flatMap(({ name, isLeaving, work, rendering }) => {
    const copy = renamedIn(rendering?.manifest, workload) ?? renamedIn(work?.manifest, workload);
    return copy && !isLeaving ? `${describeWorkload(copy)} on ${name}` : [];
  });
  if (copies.length === 0) return undefined;
  const message = `an override has renamed it to ${listed(copies)}, so Karmada no longer updates its status for any member`;
  return problem('OverrideFailed', 'render', message, HINT);
}

const restsOnReport = ({ reason, link }: Problem) =>
  reason === 'Unhealthy' || (reason === 'Behind' && link !== 'render');

/** The binding's word on a copy is old or missing, so it makes it neither ready nor late. */
export function withoutItsReport(cluster: ClusterStatus): ClusterStatus {
  if (cluster.isLeaving || cluster.state === 'Unknown') return cluster;
  const problems = cluster.problems.filter((each) => !restsOnReport(each));
  const state = stateOf(problems, false) === 'Failed' ? 'Failed' : 'Unknown';
  return { ...cluster, state, upToDate: false, isUnreported: true, problems };
}
