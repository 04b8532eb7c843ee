// How long a workload has been unhealthy in each cluster. It is kept on the binding, so that a
// restart loses nothing, and is written only when health changes. A malformed timer starts again,
// which can only delay an eviction.
import { number, type InferOutput } from 'valibot';
import { placedClusters, type Binding } from '../../karmada/api/binding.ts';
import { ClusterAnnotation } from '../../karmada/api/cluster-annotation.ts';
import { fieldsAndMore, optional, timestamp } from '../../kube/schema.ts';
import { copyIn, type Observation } from '../../moves/observation.ts';

const DEFAULT_TOLERATION_SECONDS = 300;

const timerSchema = fieldsAndMore({
  /** Absent while health is Unknown, which pauses the timer. */
  runningSince: optional(timestamp),
  earlierSeconds: optional(number()),
});

export type Timer = InferOutput<typeof timerSchema>;

export const TIMERS = new ClusterAnnotation('unhealthy', timerSchema);

export function elapsed({ runningSince, earlierSeconds = 0 }: Timer, now: number): number {
  return earlierSeconds * 1000 + (runningSince ? now - Date.parse(runningSince) : 0);
}

export function toleration({ spec }: Binding): number {
  const seconds = spec.failover?.application?.decisionConditions?.tolerationSeconds;
  return (seconds ?? DEFAULT_TOLERATION_SECONDS) * 1000;
}

/** When the toleration runs out; undefined unless the timer is running. */
export function deadlineIn(binding: Binding, cluster: string, now: number): number | undefined {
  const timer = TIMERS.read(binding, cluster);
  return timer?.runningSince ? now + toleration(binding) - elapsed(timer, now) : undefined;
}

function nextTimer(observation: Observation, cluster: string, isArmed: boolean): Timer | undefined {
  const { binding, now } = observation;
  const target = binding.spec.clusters?.find(({ name }) => name === cluster);
  const health = target && isArmed ? copyIn(observation, target).health : 'Healthy';
  const timer = TIMERS.read(binding, cluster);
  if (health === 'Healthy') return undefined;
  if (health === 'Unhealthy') {
    return timer?.runningSince ? timer : { ...timer, runningSince: new Date(now).toISOString() };
  }
  return timer?.runningSince ? { earlierSeconds: elapsed(timer, now) / 1000 } : timer;
}

/** The annotations that bring the timers up to date; undefined if they are. */
export function timerChanges(observation: Observation, isArmed: boolean) {
  const { binding } = observation;
  const placed = isArmed ? placedClusters(binding) : [];
  const changes = [...new Set([...placed, ...TIMERS.clusters(binding)])]
    .flatMap((cluster) =>
      Object.entries(TIMERS.write(cluster, nextTimer(observation, cluster, isArmed))),
    )
    .filter(([key, value]) => value !== (binding.metadata.annotations?.[key] ?? null));
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}
