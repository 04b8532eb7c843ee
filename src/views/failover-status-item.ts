// The model of `failover status`. Scripts rely on it: fields may be added, and never renamed.
import {
  missingForFailover,
  reasonToLeaveAlone,
  type ArmingFacts,
} from '../failover/controller/eligibility.ts';
import { evictionFrom, evictionsOf } from '../failover/protocol/eviction.ts';
import { elapsed, TIMERS, toleration } from '../failover/protocol/timers.ts';
import {
  describeWorkloadOf,
  isBuiltInFailover,
  tasksOf,
  workloadOf,
} from '../karmada/api/binding.ts';
import { sortedTargets } from '../karmada/api/targets.ts';
import { describeClearedHolds, holdsOn } from '../moves/holds.ts';
import { leftClaimsOf } from '../moves/left-claims.ts';
import type { Observation } from '../moves/observation.ts';
import { keptData, orphanedPins } from '../moves/pinning.ts';
import { copiesOf, describeCopy, isDown, serves } from '../status/copy.ts';
import { whyItStays } from '../status/down.ts';
import type { TargetItem, WorkloadItem } from './move.ts';
import {
  quarantineItems,
  seconds,
  surgeItem,
  type QuarantineItem,
  type SurgeItem,
} from './open-move-items.ts';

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
  /** Old replicas that a surge or an eviction keeps running. */
  held: TargetItem[];
  /** Set if Karmada has cleared one of those holds. */
  holdWarning?: string;
  /** Where this object is still kept for a workload that has been deleted. */
  orphanedPins: { cluster: string; binding: string }[];
  builtInFailover: boolean;
}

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
      stale: isDown(copy) || undefined,
      lastReport: copy.staleReport,
      staysBecause: isDown(copy)
        ? whyItStays(binding, name, clusterState?.members.get(name))
        : undefined,
      timer: timer && {
        elapsedSeconds: seconds(elapsed(timer, now)),
        tolerationSeconds: seconds(toleration(binding)),
        paused: timer.runningSince === undefined,
      },
    };
  });
}

/** A member's own word counts. Where it cannot be read, the eviction's record stands in. */
function leftClaimItems(observation: Observation): FailoverStatusItem['leftClaims'] {
  const recorded = evictionsOf(observation.binding).map(
    ({ cluster, progress }) => [cluster, progress.leftClaims ?? []] as const,
  );
  const byCluster = new Map([...recorded, ...leftClaimsOf(observation)]);
  return [...byCluster].flatMap(([cluster, names]) => names.map((name) => ({ cluster, name })));
}

export function failoverStatusItem(
  observation: Observation,
  facts: ArmingFacts,
): FailoverStatusItem {
  const { binding } = observation;
  const { namespace, name } = binding.metadata;
  const missing = missingForFailover(binding, facts);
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
    held: sortedTargets(holdsOn(binding)),
    holdWarning: describeClearedHolds(binding),
    orphanedPins: orphanedPins(observation).map(({ cluster, owner }) => ({
      cluster,
      binding: owner,
    })),
    builtInFailover: tasksOf(binding).some(({ producer }) => isBuiltInFailover(producer)),
  };
}
