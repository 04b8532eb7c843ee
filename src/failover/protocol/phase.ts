// How far an eviction has come, judged by what runs in the members.
import { sumOf } from '../../base/collections.ts';
import {
  failedScheduledCondition,
  isDivided,
  isObserved,
  taskFor,
  type Binding,
} from '../../karmada/api/binding.ts';
import { isTerminating } from '../../karmada/api/work.ts';
import { copyIn, type Observation } from '../../moves/observation.ts';
import { isPlacementSettled, replacementOf, type Replacement } from '../../moves/replacement.ts';
import { isUnjoined } from '../../scheduler/cluster-state.ts';
import type { Copy } from '../../status/copy.ts';
import { evictionsOf, graceEnd, type Eviction } from './eviction.ts';

export type Phase =
  'Scheduling' | 'Stuck' | 'WaitingForHealth' | 'Held' | 'ReadyToPurge' | 'Purging' | 'Quarantined';

/** No field says that the scheduler has handled a task, so the placement has to show it. */
export function isReplacementPlaced(binding: Binding, { progress }: Eviction): boolean {
  const { clusters = [], replicas } = binding.spec;
  const isStillListed = clusters.some(({ name }) => taskFor(binding, name));
  const isSettled = isPlacementSettled(binding, progress.generation);
  return isSettled && !isStillListed && (clusters.length > 0 || !replicas);
}

export function replacementFor(
  { binding, clusterState }: Observation,
  { task, progress }: Eviction,
): Replacement {
  const readiness = clusterState?.members;
  if (progress.before) return replacementOf(binding, progress.before, readiness);
  if (!isDivided(binding)) return replacementOf(binding, binding.spec.clusters ?? [], readiness);
  // Karmada's own tasks do not say which replicas are new, so every copy has to serve.
  const all = replacementOf(binding, [], readiness);
  const unmoved = (binding.spec.replicas ?? 0) - (task.replicas ?? 0);
  return { ...all, ready: Math.max(all.ready - unmoved, 0) };
}

export function isReplaced(observation: Observation, eviction: Eviction): boolean {
  return (
    isReplacementPlaced(observation.binding, eviction) &&
    replacementFor(observation, eviction).serves
  );
}

export function oldCopyOf(observation: Observation, { cluster, task }: Eviction): Copy {
  return copyIn(observation, { name: cluster, replicas: task.replicas });
}

/** Old copies that share one replacement are weighed against it together. */
export function isOutweighed(observation: Observation, eviction: Eviction): boolean {
  const { binding } = observation;
  if (oldCopyOf(observation, eviction).ready === 0) return true;
  const sharesReplacement = ({ cluster, progress }: Eviction) =>
    cluster === eviction.cluster ||
    (isDivided(binding) &&
      !progress.purgeStartedAt &&
      eviction.progress.before?.some(({ name }) => name === cluster));
  const ready = sumOf(
    evictionsOf(binding).filter(sharesReplacement),
    (each) => oldCopyOf(observation, each).ready,
  );
  return ready <= replacementFor(observation, eviction).ready;
}

function isGoneWithCluster({ clusterState, works }: Observation, cluster: string): boolean {
  const work = works.get(cluster);
  return isUnjoined(clusterState, cluster) && (!work || isTerminating(work));
}

export function phaseOf(observation: Observation, eviction: Eviction): Phase {
  const { binding, now } = observation;
  const { purge, purged, purgeStartedAt } = eviction.progress;
  if (purged) return 'Quarantined';
  if (purgeStartedAt) return 'Purging';
  if (isGoneWithCluster(observation, eviction.cluster)) return 'ReadyToPurge';
  if (!isReplacementPlaced(binding, eviction)) {
    return failedScheduledCondition(binding) && !isObserved(binding) ? 'Stuck' : 'Scheduling';
  }
  if (purge === 'Never') return 'Held';
  if (purge === 'Directly' || isReplaced(observation, eviction)) return 'ReadyToPurge';
  const isDue = now >= graceEnd(eviction) && isOutweighed(observation, eviction);
  return isDue ? 'ReadyToPurge' : 'WaitingForHealth';
}
