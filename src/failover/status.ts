import { isBuiltInFailover, isWorkload, workloadOf, type Binding } from '../karmada/api/binding.ts';
import { holdsData } from '../propagation/dependencies.ts';
import { healthIn } from '../status/health.ts';
import { tidy } from '../karmada/api/targets.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { World } from '../scheduler/predict.ts';
import { hasHealthRule, missingSettings, restraintOn } from './controller/eligibility.ts';
import { evictionFrom, evictionsOf, graceEnd, phaseOf, tasksOf } from './protocol/eviction.ts';
import { keptData } from './protocol/pinning.ts';
import { CONTINUE, nextStep } from './protocol/next-step.ts';
import { hasFallback } from './plan/relocation.ts';
import type { Observation } from '../moves/step.ts';
import { elapsed, TIMERS, toleration } from './protocol/timers.ts';

const seconds = (milliseconds: number) => Math.max(Math.floor(milliseconds / 1000), 0);

function missingForFailover(
  binding: Binding,
  world: World,
  customizations: readonly KubeObject[],
): string[] {
  const missing = [
    ...missingSettings(binding),
    !hasHealthRule(binding, customizations) && `a health rule for ${binding.spec.resource.kind}`,
    !hasFallback(binding, world) && 'anywhere to go',
    holdsData(binding.spec.resource) && 'a kind that can move without losing data',
  ];
  return missing.filter((each) => each !== false);
}

function clusterStatuses({ binding, now }: Observation) {
  return tidy(binding.spec.clusters).map((target) => {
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

function quarantines(seen: Observation) {
  return evictionsOf(seen.binding).map((eviction) => {
    const { cluster, task, progress, startedAt } = eviction;
    const step = nextStep(seen, cluster, CONTINUE);
    const phase = phaseOf(seen.binding, eviction, seen.now);
    // Once the old copy is gone, a step without an Event is only bookkeeping.
    const isNews =
      step.kind === 'write' && (!progress.purged || step.target !== seen.binding || step.event);
    return {
      cluster,
      reason: task.reason,
      since: task.creationTimestamp,
      ageSeconds: seconds(seen.now - startedAt),
      phase,
      graceLeftSeconds:
        phase === 'WaitingForHealth' ? seconds(graceEnd(eviction) - seen.now) : undefined,
      purgeMode: progress.purge,
      adopted: isBuiltInFailover(task.producer),
      waitingFor: step.kind === 'wait' ? step.reason : undefined,
      nextStep: isNews ? step.summary : undefined,
    };
  });
}

/** Also the item that scripts get. */
export function failoverStatus(
  seen: Observation,
  world: World,
  customizations: readonly KubeObject[],
) {
  const { binding, dependencies } = seen;
  const { namespace, name } = binding.metadata;
  const missing = missingForFailover(binding, world, customizations);
  const otherTasks = tasksOf(binding).filter(
    ({ fromCluster }) => !evictionFrom(binding, fromCluster),
  );
  return {
    workload: workloadOf(binding),
    binding: { namespace, name },
    armed: missing.length === 0,
    missing,
    leftAlone: missing.length === 0 ? restraintOn(binding) : undefined,
    clusters: clusterStatuses(seen),
    quarantines: quarantines(seen),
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
