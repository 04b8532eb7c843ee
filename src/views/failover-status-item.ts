// The model of `failover status`. Scripts rely on it: fields may be added, and never renamed.
import { missingForFailover, reasonToLeaveAlone } from '../failover/controller/eligibility.ts';
import {
  evictionFrom,
  evictionsOf,
  graceEnd,
  phaseOf,
  tasksOf,
} from '../failover/protocol/eviction.ts';
import { CONTINUE, nextStep } from '../failover/protocol/next-step.ts';
import type { Observation } from '../failover/protocol/observation.ts';
import { keptData } from '../failover/protocol/pinning.ts';
import { elapsed, TIMERS, toleration } from '../failover/protocol/timers.ts';
import { isBuiltInFailover, workloadOf } from '../karmada/api/binding.ts';
import { sortedTargets } from '../karmada/api/targets.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { healthIn } from '../status/health.ts';
import type { WorkloadItem } from './move.ts';

export interface ClusterHealthItem {
  name: string;
  replicas?: number;
  health: 'Healthy' | 'Unhealthy' | 'Unknown';
  ready: number;
  timer?: { elapsedSeconds: number; tolerationSeconds: number; paused: boolean };
}

export interface QuarantineItem {
  cluster: string;
  reason?: string;
  since?: string;
  ageSeconds: number;
  phase:
    | 'Scheduling'
    | 'Stuck'
    | 'WaitingForHealth'
    | 'Held'
    | 'ReadyToPurge'
    | 'Purging'
    | 'Quarantined';
  graceLeftSeconds?: number;
  purgeMode: 'Gracefully' | 'Directly' | 'Never';
  adopted: boolean;
  waitingFor?: string;
  nextStep?: string;
}

export interface FailoverStatusItem {
  workload: WorkloadItem;
  binding: { namespace?: string; name: string };
  armed: boolean;
  missing: string[];
  leftAlone?: string;
  clusters: ClusterHealthItem[];
  quarantines: QuarantineItem[];
  otherTasks: { cluster: string; producer?: string; reason?: string }[];
  keptClaims: { cluster: string; name: string }[];
  builtInFailover: boolean;
}

const seconds = (milliseconds: number) => Math.max(Math.floor(milliseconds / 1000), 0);

function clusterItems({ binding, now }: Observation): ClusterHealthItem[] {
  return sortedTargets(binding.spec.clusters).map((target) => {
    const { health, ready } = healthIn(binding, target);
    const timer = TIMERS.read(binding, target.name);
    return {
      name: target.name,
      replicas: target.replicas,
      health,
      ready,
      timer: timer && {
        elapsedSeconds: seconds(elapsed(timer, now)),
        tolerationSeconds: seconds(toleration(binding)),
        paused: timer.runningSince === undefined,
      },
    };
  });
}

function quarantineItems(observation: Observation): QuarantineItem[] {
  const { binding, now } = observation;
  return evictionsOf(binding).map((eviction) => {
    const { cluster, task, progress, startedAt } = eviction;
    const step = nextStep(observation, cluster, CONTINUE);
    const phase = phaseOf(binding, eviction, now);
    // Once the old copy is gone, a step without an Event is only bookkeeping.
    const isNews =
      step.kind === 'write' && (!progress.purged || step.target !== binding || step.event);
    return {
      cluster,
      reason: task.reason,
      since: task.creationTimestamp,
      ageSeconds: seconds(now - startedAt),
      phase,
      graceLeftSeconds:
        phase === 'WaitingForHealth' ? seconds(graceEnd(eviction) - now) : undefined,
      purgeMode: progress.purge,
      adopted: isBuiltInFailover(task.producer),
      waitingFor: step.kind === 'wait' ? step.reason : undefined,
      nextStep: isNews ? step.summary : undefined,
    };
  });
}

export function failoverStatusItem(
  observation: Observation,
  clusterState: ClusterState,
  customizations: readonly KubeObject[],
): FailoverStatusItem {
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
    clusters: clusterItems(observation),
    quarantines: quarantineItems(observation),
    otherTasks: otherTasks.map(({ fromCluster: cluster, producer, reason }) => ({
      cluster,
      producer,
      reason,
    })),
    keptClaims: keptData(dependencies, name).map((claim) => ({
      cluster: claim.cluster,
      name: claim.name,
    })),
    builtInFailover: tasksOf(binding).some(({ producer }) => isBuiltInFailover(producer)),
  };
}
