// `status` and `wait` for scripts. Fields may be added, and never renamed or taken away.
import { Failure } from '../../base/errors.ts';
import type { ClusterStatus } from '../../diagnosis/cluster-link.ts';
import type { WorkloadStatus } from '../../diagnosis/diagnose.ts';
import type { EventsAndPods } from '../../diagnosis/events-and-pods.ts';
import type { Problem, State } from '../../diagnosis/problem.ts';
import type { PodSummary } from '../../status/pods.ts';
import type { WorkloadItem } from '../move.ts';
import type { PolicyItem } from '../plan/items.ts';

export interface ProblemItem {
  reason: string;
  cluster?: string;
  message: string;
  hint?: string;
}

export interface PodItem {
  name: string;
  ready: boolean;
  phase: string;
  restarts: number;
  images: string[];
  reason?: string;
}

export interface ClusterStatusItem {
  name: string;
  state: State;
  desired: number;
  ready: number;
  applied: boolean;
  upToDate: boolean;
  /** Set for an old copy, on a cluster that is no longer a target. */
  leaving?: boolean;
  images: readonly string[];
  /** With `--pods`. */
  pods?: PodItem[];
  podsError?: string;
}

export interface StatusItem {
  workload: WorkloadItem;
  state: State;
  desired: number;
  ready: number;
  policy: PolicyItem | null;
  clusters: ClusterStatusItem[];
  problems: ProblemItem[];
}

export const problemItem = ({ reason, cluster, message, hint }: Problem): ProblemItem => ({
  reason,
  cluster,
  message,
  hint,
});

const podItem = ({ name, ready, phase, restarts, images, reason }: PodSummary): PodItem => ({
  name,
  ready,
  phase,
  restarts,
  images,
  reason,
});

function clusterItem(cluster: ClusterStatus, { pods }: EventsAndPods): ClusterStatusItem {
  const { name, state, desired, ready, applied, upToDate, isLeaving, images } = cluster;
  const own = pods?.get(name);
  const item = { name, state, desired, ready, applied, upToDate, leaving: isLeaving, images };
  if (!own) return item;
  return own instanceof Failure
    ? { ...item, podsError: own.message }
    : { ...item, pods: own.map(podItem) };
}

export function statusItem(status: WorkloadStatus, extras: EventsAndPods = {}): StatusItem {
  const { workload, state, desired, ready, policy, clusters, problems } = status;
  return {
    workload,
    state,
    desired,
    ready,
    policy: policy ?? null,
    clusters: clusters.map((each) => clusterItem(each, extras)),
    problems: problems.map(problemItem),
  };
}
