import { isBuiltInFailover, isWorkload, workloadOf, type Binding } from '../karmada/api/binding.ts';
import { sortedTargets } from '../karmada/api/targets.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Observation } from '../moves/step.ts';
import { holdsData } from '../propagation/dependencies.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { healthIn } from '../status/health.ts';
import { hasHealthRule, missingSettings, reasonToLeaveAlone } from './controller/eligibility.ts';
import { hasFallback } from './plan/relocation.ts';
import { evictionFrom, evictionsOf, graceEnd, phaseOf, tasksOf } from './protocol/eviction.ts';
import { CONTINUE, nextStep } from './protocol/next-step.ts';
import { keptData } from './protocol/pinning.ts';
import { elapsed, TIMERS, toleration } from './protocol/timers.ts';

const seconds = (milliseconds: number) => Math.max(Math.floor(milliseconds / 1000), 0);

function missingForFailover(
  binding: Binding,
  clusterState: ClusterState,
  customizations: readonly KubeObject[],
): string[] {
  const missing = [
    ...missingSettings(binding),
    !hasHealthRule(binding, customizations) && `a health rule for ${binding.spec.resource.kind}`,
    !hasFallback(binding, clusterState) && 'anywhere to go',
    holdsData(binding.spec.resource) && 'a kind that can move without losing data',
  ];
  return missing.filter((each) => each !== false);
}

function clusterStatuses({ binding, now }: Observation) {
  return sortedTargets(binding.spec.clusters).map((target) => {
    const timer = TIMERS.read(binding, target.name);
    return {
      ...target,
      ...healthIn(binding, target),
      timer: timer && {
        elapsedSeconds: seconds(elapsed(timer, now)),
        tolerationSeconds: seconds(toleration(binding)),
        paused: timer.runningSince === undefined,
      },
    };
  });
}

function quarantines(observation: Observation) {
  return evictionsOf(observation.binding).map((eviction) => {
    const { cluster, task, progress, startedAt } = eviction;
    const step = nextStep(observation, cluster, CONTINUE);
    const phase = phaseOf(observation.binding, eviction, observation.now);
    // Once the old copy is gone, a step without an Event is only bookkeeping.
    const isNews =
      step.kind === 'write' &&
      (!progress.purged || step.target !== observation.binding || step.event);
    return {
      cluster,
      reason: task.reason,
      since: task.creationTimestamp,
      ageSeconds: seconds(observation.now - startedAt),
      phase,
      graceLeftSeconds:
        phase === 'WaitingForHealth' ? seconds(graceEnd(eviction) - observation.now) : undefined,
      purgeMode: progress.purge,
      adopted: isBuiltInFailover(task.producer),
      waitingFor: step.kind === 'wait' ? step.reason : undefined,
      nextStep: isNews ? step.summary : undefined,
    };
  });
}

/** Also the item that scripts get. */
export function failoverStatus(
  observation: Observation,
  clusterState: ClusterState,
  customizations: readonly KubeObject[],
) {
  const { binding, dependencies } = observation;
  const { namespace, name } = binding.metadata;
  const missing = missingForFailover(binding, clusterState, customizations);
  const otherTasks = tasksOf(binding).filter(
    ({ fromCluster }) => !evictionFrom(binding, fromCluster),
  );
  return {
    workload: workloadOf(binding),
    binding: { namespace, name },
    armed: missing.length === 0,
    missing,
    leftAlone: missing.length === 0 ? reasonToLeaveAlone(binding) : undefined,
    clusters: clusterStatuses(observation),
    quarantines: quarantines(observation),
    otherTasks: otherTasks.map(({ fromCluster: cluster, producer, reason }) => ({
      cluster,
      producer,
      reason,
    })),
    keptClaims: keptData(dependencies, name),
    builtInFailover: tasksOf(binding).some(({ producer }) => isBuiltInFailover(producer)),
  };
}

export type FailoverStatus = ReturnType<typeof failoverStatus>;

/** In bulk, a ConfigMap with nothing to report would only be noise. */
export function isWorthShowing(binding: Binding): boolean {
  return isWorkload(binding) || tasksOf(binding).length > 0 || binding.spec.failover !== undefined;
}

/** Lower for what needs a look sooner. */
export function urgencyOf({ quarantines: held, clusters }: FailoverStatus): number {
  if (held.some(({ phase }) => phase !== 'Quarantined')) return 0;
  if (clusters.some(({ health }) => health === 'Unhealthy')) return 1;
  return held.length > 0 ? 2 : 3;
}
