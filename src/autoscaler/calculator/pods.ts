// How the HPA classifies a pod, and what it takes the pod to request.
import { Failure } from '../../base/errors.ts';
import { findCondition } from '../../kube/objects.ts';
import { milli, type Metric } from './metrics.ts';
import type { Sample } from './autoscaler-input.ts';
import type { Pod } from '../schemas.ts';

/** A `warming` pod is Ready and takes load, but its CPU sample began before that. */
export type PodState = 'ready' | 'warming' | 'unready' | 'missing' | 'ignored';

// The defaults of the HPA's cpu-initialization-period and initial-readiness-delay.
const CPU_INITIALIZATION_PERIOD = 300_000;
const INITIAL_READINESS_DELAY = 30_000;

export function isReady({ status }: Pod): boolean {
  return (
    status?.phase === 'Running' && findCondition(status.conditions, 'Ready')?.status === 'True'
  );
}

export function isGone({ metadata, status }: Pod): boolean {
  return metadata.deletionTimestamp !== undefined || status?.phase === 'Failed';
}

export const isCpu = ({ type, name }: Metric) => name === 'cpu' && type !== 'Pods';

/** A starting pod's CPU says little about its load. */
function isStarting({ status }: Pod, sample: Sample, now: number): boolean {
  const ready = findCondition(status?.conditions, 'Ready');
  if (!ready || !status?.startTime) return true;
  const started = Date.parse(status.startTime);
  const changed = () => Date.parse(ready.lastTransitionTime ?? '') || 0;
  if (now - started < CPU_INITIALIZATION_PERIOD) {
    return ready.status === 'False' || (sample.since ?? 0) < changed();
  }
  return ready.status === 'False' && changed() - started < INITIAL_READINESS_DELAY;
}

export function stateOf(
  pod: Pod,
  sample: Sample | undefined,
  metric: Metric,
  now: number,
): PodState {
  if (isGone(pod)) return 'ignored';
  if (pod.status?.phase === 'Pending') return 'unready';
  if (!sample) return 'missing';
  if (!isCpu(metric) || !isStarting(pod, sample, now)) return 'ready';
  return isReady(pod) && pod.status?.startTime ? 'warming' : 'unready';
}

export function requestOf(
  { metadata, spec }: Pod,
  { name, container }: Metric,
  countsSidecars: boolean,
): bigint {
  const sidecars = (spec.initContainers ?? []).filter(
    ({ restartPolicy }) => restartPolicy === 'Always',
  );
  const counted = [...(spec.containers ?? []), ...(countsSidecars ? sidecars : [])];
  let total = 0n;
  for (const each of counted.filter((candidate) => !container || candidate.name === container)) {
    // The API server fills a pod's missing request from its limit; a template still lacks it.
    const request = each.resources?.requests?.[name] ?? each.resources?.limits?.[name];
    if (request === undefined) {
      throw new Failure(`container ${each.name} of pod ${metadata.name} has no ${name} request`);
    }
    total += milli(request);
  }
  return total;
}
