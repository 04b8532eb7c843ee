// Whether a workload's copy in one cluster serves. Every command, view and controller asks here.
import { fieldAt, isObject } from '../base/json.ts';
import type { Binding, Target } from '../karmada/api/binding.ts';
import { sortedTargets } from '../karmada/api/targets.ts';
import { groupOf } from '../kube/objects.ts';

export type Health = 'Healthy' | 'Unhealthy' | 'Unknown';

export type NotServingReason =
  | 'ClusterNotReady'
  | 'ClusterMissing'
  | 'NotApplied'
  | 'ApplyFailed'
  | 'NoReport'
  | 'Unhealthy'
  | 'Behind';

/** Undefined for someone who may not list Clusters, who gets only the binding's word. */
export type Readiness = ReadonlyMap<string, { isReady: boolean }> | undefined;

export interface Copy {
  cluster: string;
  /** Its share. What has no replicas has no count. */
  replicas?: number;
  health: Health;
  /** Ready replicas. What has no replicas counts as one while it is Healthy. */
  ready: number;
  /** Absent when it serves. */
  problem?: NotServingReason;
  /** Why the member refuses its Work, in the member's words. */
  applyError?: string;
  /** What a cluster that is not Ready last reported. It counts for nothing. */
  staleReport?: { health: Health; ready: number };
}

type Report = NonNullable<NonNullable<Binding['status']>['aggregatedStatus']>[number];

export function reportFrom({ status }: Binding, cluster: string): Report | undefined {
  return status?.aggregatedStatus?.find(({ clusterName }) => clusterName === cluster);
}

/** These leave `readyReplicas` out of their status when it is 0. */
function countsReadyReplicas({ spec: { resource } }: Binding): boolean {
  const kinds = ['Deployment', 'ReplicaSet', 'StatefulSet'];
  return groupOf(resource.apiVersion) === 'apps' && kinds.includes(resource.kind);
}

function readyIn(binding: Binding, report: Report | undefined, wanted: number): number {
  if (!report) return 0;
  const ready = fieldAt(report.status, 'readyReplicas');
  if (typeof ready === 'number') return ready;
  if (report.health !== 'Healthy') return 0;
  if (isObject(report.status) && countsReadyReplicas(binding)) return 0;
  // Health lags behind scheduling, so it may speak of an earlier, smaller share.
  const existing = fieldAt(report.status, 'replicas');
  return typeof existing === 'number' ? Math.min(existing, wanted) : wanted;
}

/** Karmada collects health only from a Work that is applied. */
function problemWith(
  report: Report | undefined,
  ready: number,
  replicas: number,
): NotServingReason | undefined {
  if (report?.health === 'Healthy') return ready < replicas ? 'Behind' : undefined;
  if (report?.health === 'Unhealthy') return 'Unhealthy';
  if (report?.applied) return 'NoReport';
  return report?.appliedMessage ? 'ApplyFailed' : 'NotApplied';
}

export function copyOn(binding: Binding, target: Target, readiness: Readiness): Copy {
  const { name: cluster, replicas } = target;
  const report = reportFrom(binding, cluster);
  const health: Health =
    report?.health === 'Healthy' || report?.health === 'Unhealthy' ? report.health : 'Unknown';
  const ready = readyIn(binding, report, replicas || 1);
  if (readiness && !readiness.get(cluster)?.isReady) {
    const problem = readiness.has(cluster) ? 'ClusterNotReady' : 'ClusterMissing';
    const staleReport = report && { health, ready };
    return { cluster, replicas, health: 'Unknown', ready: 0, problem, staleReport };
  }
  const problem = problemWith(report, ready, replicas ?? 0);
  return { cluster, replicas, health, ready, problem, applyError: report?.appliedMessage };
}

/** In name order. */
export function copiesOf(binding: Binding, readiness: Readiness): Copy[] {
  return sortedTargets(binding.spec.clusters).map((target) => copyOn(binding, target, readiness));
}

export const serves = ({ problem }: Copy) => problem === undefined;

export const isDown = ({ problem }: Copy) =>
  problem === 'ClusterNotReady' || problem === 'ClusterMissing';

/** Known not to serve, where one that is merely starting, or has not reported yet, may do so soon. */
export function isBroken(copy: Copy): boolean {
  return isDown(copy) || copy.problem === 'ApplyFailed' || copy.problem === 'Unhealthy';
}

/** Karmada puts the same words before every refusal, which can go on with a diff of many lines. */
export function firstLine(error = ''): string {
  const [first = ''] = error.trim().split('\n', 1);
  return first.replace(/^Failed to apply all manifests \(\d+\/\d+\): /, '');
}

export function describeCopy({ cluster, replicas, ready, problem, applyError }: Copy): string {
  const counted = replicas ? `, with ${ready} of ${replicas} ready` : '';
  switch (problem) {
    case 'ClusterNotReady':
      return `${cluster} is not Ready`;
    case 'ClusterMissing':
      return `there is no cluster ${cluster}`;
    case 'NotApplied':
      return `it is not applied on ${cluster} yet`;
    case 'ApplyFailed':
      return `${cluster} fails to apply it${applyError ? `: ${firstLine(applyError)}` : ''}`;
    case 'NoReport':
      return `${cluster} has not reported its health`;
    case 'Unhealthy':
      return `it is Unhealthy on ${cluster}${counted}`;
    case 'Behind':
      return `it is starting on ${cluster}${counted}`;
    case undefined:
      return `it serves on ${cluster}${counted}`;
  }
}
