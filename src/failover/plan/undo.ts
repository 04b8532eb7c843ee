// The plan of an undo.
import { Failure } from '../../base/errors.ts';
import { withClusters, withoutCluster } from '../../karmada/api/binding-edits.ts';
import { describeWorkloadOf, taskFor, type Binding } from '../../karmada/api/binding.ts';
import { isSamePlacement, type ShareChange } from '../../karmada/api/targets.ts';
import { isTerminating } from '../../karmada/api/work.ts';
import { shrinkingBetween, unheldBy } from '../../moves/data.ts';
import { holdsOn, withoutHolds } from '../../moves/holds.ts';
import { copyIn, type Observation } from '../../moves/observation.ts';
import { planAsItStands, planOf, type Plan } from '../../moves/plan.ts';
import { Refusal } from '../../moves/refusals.ts';
import { obstacleToSurge } from '../../moves/surge/record.ts';
import { withTrigger } from '../../moves/trigger.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { filterClusters } from '../../scheduler/filter/filters.ts';
import { oldestScheduler, requestFor } from '../../scheduler/request.ts';
import { serves } from '../../status/copy.ts';
import { withoutEviction } from '../protocol/edits.ts';
import type { Eviction } from '../protocol/eviction.ts';
import { oldCopyOf } from '../protocol/phase.ts';
import { predictRelocation, type PredictedRelocation } from './relocation.ts';

export function oldCopyRuns({ works }: Observation, { cluster, progress }: Eviction): boolean {
  const work = works.get(cluster);
  return !progress.purgeStartedAt && work !== undefined && !isTerminating(work);
}

/** The scheduler leaves a written placement alone, and applies the policy only at the next change. */
function isAdmitted(
  binding: Binding,
  cluster: string,
  clusterState: ClusterState | undefined,
): boolean {
  const { placement, clusters = [] } = binding.spec;
  const member = clusterState?.members.get(cluster);
  if (!placement || !clusterState || !member) return true;
  const request = requestFor(binding, placement, clusters, false, oldestScheduler(clusterState));
  return (placement.clusterAffinities ?? [undefined]).some((group) =>
    filterClusters(new Map([[cluster, member]]), { ...request, group }).every(
      ({ exclusion }) => !exclusion,
    ),
  );
}

/**
 * Dropping the task alone would delete the old copy, so the placement goes back in the same patch.
 * Undefined if the scheduler would take the old copy away again.
 */
export function predictUndo(
  observation: Observation,
  eviction: Eviction,
  mayWriteStatus = true,
): PredictedRelocation | undefined {
  const { binding } = observation;
  const { cluster, task, progress } = eviction;
  const adopted = [
    ...withoutCluster(binding.spec.clusters, cluster),
    { name: cluster, replicas: task.replicas },
  ];
  const lifted = withoutEviction(binding, cluster);
  const placement = (progress.before ?? adopted).filter(({ name }) => !taskFor(lifted, name));
  const restored = withoutHolds(
    withClusters(lifted, placement),
    placement.map(({ name }) => name),
  );
  if (!isAdmitted(restored, cluster, observation.clusterState)) return undefined;
  const group = mayWriteStatus ? progress.group : undefined;
  // Without its group on record, only a fresh scheduling goes back to an earlier one.
  const found = [restored, withTrigger(restored)]
    .map((next) => predictRelocation(observation, next, group))
    .find(({ prediction }) => prediction.after.some(({ name }) => name === cluster));
  if (!found || found.prediction.failure || isSamePlacement(placement, found.prediction.after)) {
    return found;
  }
  // Karmada deletes what a written placement lacks, before the scheduler can add it again.
  const completed = withClusters(
    found.next,
    found.prediction.after.map((target) => ({ ...target })),
  );
  const predicted = predictRelocation(observation, completed, group);
  return predicted.prediction.after.some(({ name }) => name === cluster) ? predicted : undefined;
}

export function cannotGoBack(binding: Binding, cluster: string): Refusal {
  return new Refusal(
    'NowhereToRun',
    `${describeWorkloadOf(binding)} cannot go back to ${cluster}: the scheduler would take it off again`,
    '`why` shows what keeps that cluster out',
  );
}

/** It takes a surge only if something has to start before a replacement that runs can go. */
function needsSurge({ observation, binding, before, after }: Plan): boolean {
  const isAnyReady = before.some((target) => copyIn(observation, target).ready > 0);
  const isAllServing = after.every((target) => serves(copyIn(observation, target)));
  return isAnyReady && !isAllServing && !obstacleToSurge(binding) && holdsOn(binding).length === 0;
}

/** The old copy follows no scaling. If it was evicted while it was held, it has more than its task says. */
function surplusOfOldCopy({ observation, after }: Plan, eviction: Eviction): ShareChange[] {
  const { ready, replicas } = oldCopyOf(observation, eviction);
  if (replicas === undefined) return [];
  const present = { name: eviction.cluster, replicas: Math.max(ready, replicas) };
  return shrinkingBetween([present], after);
}

/** `force` goes back at once. */
export function planUndo(observation: Observation, eviction: Eviction, force = false): Plan {
  const { binding } = observation;
  const { cluster } = eviction;
  const refused = (refusal: Failure) => ({ ...planAsItStands('undo', observation), refusal });
  if (!oldCopyRuns(observation, eviction)) {
    const problem = `no longer runs on ${cluster}, so there is nothing to put back`;
    const hint = '`failover restore` sends it back, as a new copy';
    return refused(new Failure(`${describeWorkloadOf(binding)} ${problem}`, { hint }));
  }
  const predicted = predictUndo(observation, eviction);
  if (!predicted) return refused(cannotGoBack(binding, cluster));
  const plan = planOf('undo', observation, predicted.prediction);
  return {
    ...plan,
    dependsOnRoom: false,
    unheld: [...unheldBy(binding, predicted.next), ...surplusOfOldCopy(plan, eviction)],
    isSurge: !force && needsSurge(plan),
  };
}
