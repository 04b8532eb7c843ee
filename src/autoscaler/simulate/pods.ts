// The pods of a simulation, oldest first. Times are milliseconds from its start.
import type { Pod, PodSpec } from '../schemas.ts';

const LONG_AGO = Date.UTC(1960, 0);

export interface SimulatedPod {
  readyAt: number;
  /** As it is from then on. */
  pod: Pod;
}

function startPod(index: number, spec: PodSpec, at: number, startup: number): SimulatedPod {
  const readyAt = at + startup;
  const lastTransitionTime = new Date(readyAt).toISOString();
  const status = {
    phase: 'Running',
    startTime: new Date(at).toISOString(),
    conditions: [{ type: 'Ready', status: 'True', lastTransitionTime }],
  };
  return { readyAt, pod: { metadata: { name: `${index}` }, spec, status } };
}

/** As a ReplicaSet does, it removes the newest first. */
export function resized(
  pods: SimulatedPod[],
  replicas: number,
  { spec, now, startup }: { spec: PodSpec; now: number; startup: number },
): SimulatedPod[] {
  if (replicas === pods.length) return pods;
  return Array.from(
    { length: replicas },
    (_, index) => pods[index] ?? startPod(index, spec, now, startup),
  );
}

export function firstPods(replicas: number, spec: PodSpec): SimulatedPod[] {
  return resized([], replicas, { spec, now: LONG_AGO, startup: 0 });
}

export function podAt({ readyAt, pod }: SimulatedPod, now: number): Pod {
  return readyAt <= now ? pod : { ...pod, status: { phase: 'Pending' } };
}

/** How long it is until `needed` of them are Ready: for ever, if there are too few. */
export function timeUntilReady(pods: SimulatedPod[], needed: number, now: number): number {
  if (needed <= 0) return 0;
  const last = pods[Math.ceil(needed) - 1];
  return last ? Math.max(last.readyAt - now, 0) : Infinity;
}
