// The model of `failover status`. Scripts rely on it: fields may be added, and never renamed.
import { missingForFailover, reasonToLeaveAlone } from '../failover/controller/eligibility.ts';
import type { Presence } from '../failover/controller/presence.ts';
import { advanceEviction } from '../failover/protocol/advance.ts';
import {
  evictionFrom,
  evictionsOf,
  graceEnd,
  type Eviction,
} from '../failover/protocol/eviction.ts';
import { phaseOf, replacementFor } from '../failover/protocol/phase.ts';
import { elapsed, TIMERS, toleration } from '../failover/protocol/timers.ts';
import {
  describeWorkloadOf,
  isBuiltInFailover,
  tasksOf,
  workloadOf,
} from '../karmada/api/binding.ts';
import { sortedTargets } from '../karmada/api/targets.ts';
import type { KubeObject } from '../kube/objects.ts';
import { describeClearedHolds, holdsOn } from '../moves/holds.ts';
import { leftClaimsOf } from '../moves/left-claims.ts';
import type { Observation } from '../moves/observation.ts';
import { keptData } from '../moves/pinning.ts';
import { waitFor } from '../moves/replacement.ts';
import type { Step } from '../moves/step.ts';
import { advanceSurge } from '../moves/surge/advance.ts';
import { deadlineOf, surgeOf } from '../moves/surge/record.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { copiesOf, describeCopy, isDown, serves } from '../status/copy.ts';
import { whyItStays } from '../status/down.ts';
import type { TargetItem, WorkloadItem } from './move.ts';

export interface ClusterHealthItem {
  name: string;
  replicas?: number;
  health: 'Healthy' | 'Unhealthy' | 'Unknown';
  ready: number;
  serving: boolean;
  /** Why it does not serve. */
  problem?: string;
  /** Set while the member is down. Health is then Unknown, whatever it last reported. */
  stale?: true;
  lastReport?: { health: 'Healthy' | 'Unhealthy' | 'Unknown'; ready: number };
  /** Why Karmada leaves it on a member that is down, and what would move it. */
  staysBecause?: string;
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
  /** Set while the old copy is Held only because its purge would delete data. */
  heldForData?: true;
  waitingFor?: string;
  nextStep?: string;
}

export interface SurgeItem {
  stage: 'Preparing' | 'Moving' | 'Finished' | 'WentBack';
  before: TargetItem[];
  held: TargetItem[];
  deadline?: string;
  overdue: boolean;
  restores?: string;
  waitingFor?: string;
  warning?: string;
}

export interface FailoverStatusItem {
  workload: WorkloadItem;
  binding: { namespace?: string; name: string };
  armed: boolean;
  controller: 'Running' | 'NotRunning' | 'Unknown';
  missing: string[];
  leftAlone?: string;
  clusters: ClusterHealthItem[];
  quarantines: QuarantineItem[];
  otherTasks: { cluster: string; producer?: string; reason?: string }[];
  keptClaims: { cluster: string; name: string }[];
  /** Claims that a member made, and that are still on a member which it has left. */
  leftClaims: { cluster: string; name: string }[];
  surge?: SurgeItem;
  builtInFailover: boolean;
}

const seconds = (milliseconds: number) => Math.max(Math.floor(milliseconds / 1000), 0);

function clusterItems({ binding, clusterState, now }: Observation): ClusterHealthItem[] {
  return copiesOf(binding, clusterState?.members).map((copy) => {
    const { cluster: name, replicas, health, ready } = copy;
    const timer = TIMERS.read(binding, name);
    return {
      name,
      replicas,
      health,
      ready,
      serving: serves(copy),
      problem: serves(copy) ? undefined : describeCopy(copy),
      ...(isDown(copy) && {
        stale: true,
        lastReport: copy.staleReport,
        staysBecause: whyItStays(binding, name, clusterState?.members.get(name)),
      }),
      timer: timer && {
        elapsedSeconds: seconds(elapsed(timer, now)),
        tolerationSeconds: seconds(toleration(binding)),
        paused: timer.runningSince === undefined,
      },
    };
  });
}

function awaited(observation: Observation, eviction: Eviction, step: Step): string | undefined {
  if (step.kind === 'refuse') return waitFor(replacementFor(observation, eviction)).reason;
  return step.kind === 'wait' ? step.reason : undefined;
}

function quarantineItems(observation: Observation): QuarantineItem[] {
  const { binding, now } = observation;
  return evictionsOf(binding).map((eviction) => {
    const { cluster, task, progress, startedAt } = eviction;
    const step = advanceEviction(observation, eviction);
    const phase = phaseOf(observation, eviction);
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
      heldForData: progress.heldForData && true,
      waitingFor: awaited(observation, eviction, step),
      nextStep: isNews ? step.summary : undefined,
    };
  });
}

function surgeItem(observation: Observation): SurgeItem | undefined {
  const { binding, now } = observation;
  const surge = surgeOf(binding);
  if (!surge) return undefined;
  const { stage, before, deadline, restores } = surge;
  const step = advanceSurge(observation, surge);
  return {
    stage,
    before: sortedTargets(before),
    held: sortedTargets(holdsOn(binding)),
    deadline,
    overdue: now >= deadlineOf(surge),
    restores,
    waitingFor: step.kind === 'wait' ? step.reason : undefined,
    warning: step.kind === 'refuse' ? step.failure.message : describeClearedHolds(binding),
  };
}

/** A member's own word counts. Where it cannot be read, the eviction's record stands in. */
function leftClaimItems(observation: Observation): FailoverStatusItem['leftClaims'] {
  const recorded = evictionsOf(observation.binding).map(
    ({ cluster, progress }) => [cluster, progress.leftClaims ?? []] as const,
  );
  const byCluster = new Map([...recorded, ...leftClaimsOf(observation)]);
  return [...byCluster].flatMap(([cluster, names]) => names.map((name) => ({ cluster, name })));
}

export interface ArmingFacts {
  clusterState: ClusterState;
  customizations: readonly KubeObject[];
  controller: Presence;
}

export function failoverStatusItem(
  observation: Observation,
  facts: ArmingFacts,
): FailoverStatusItem {
  const { binding } = observation;
  const { namespace, name } = binding.metadata;
  const missing = missingForFailover(
    binding,
    facts.clusterState,
    facts.customizations,
    facts.controller,
  );
  const otherTasks = tasksOf(binding).filter(
    ({ fromCluster }) => !evictionFrom(binding, fromCluster),
  );
  return {
    workload: workloadOf(binding),
    binding: { namespace, name },
    armed: missing.length === 0,
    controller: facts.controller.state,
    missing,
    leftAlone: missing.length === 0 ? reasonToLeaveAlone(observation) : undefined,
    clusters: clusterItems(observation),
    quarantines: quarantineItems(observation),
    otherTasks: otherTasks.map(({ fromCluster: cluster, producer, reason }) => ({
      cluster,
      producer,
      reason,
    })),
    keptClaims: keptData(observation).map(({ cluster, claim }) => ({
      cluster,
      name: describeWorkloadOf(claim),
    })),
    leftClaims: leftClaimItems(observation),
    surge: surgeItem(observation),
    builtInFailover: tasksOf(binding).some(({ producer }) => isBuiltInFailover(producer)),
  };
}
