// Whether what a move has started can stand in for what it would take away.
import { sumOf } from '../base/collections.ts';
import { listed } from '../base/text.ts';
import {
  failedScheduledCondition,
  isDivided,
  isObserved,
  isWorkload,
  type Binding,
  type Target,
} from '../karmada/api/binding.ts';
import { growthOf, sharesByName, totalReplicas, type ShareChange } from '../karmada/api/targets.ts';
import { hasPolicyChanged, isTriggered } from '../scheduler/reasons.ts';
import { copiesOf, describeCopy, serves, type Copy, type Readiness } from '../status/copy.ts';
import { holdsOn } from './holds.ts';
import { copyIn, type Observation } from './observation.ts';
import type { WaitStep } from './step.ts';

export interface Replacement {
  serves: boolean;
  /** The ready replicas that have been gained. For Duplicated, those of the best other copy. */
  ready: number;
  /** The copies that it waits for. */
  waitingOn: Copy[];
}

export const gains = (change: ShareChange) => change.before === undefined || growthOf(change) > 0;

/**
 * Whether the scheduler has answered the binding's latest change. Its own write raises the
 * generation, which it observes only on a second pass, and under load that comes minutes later. So a
 * Divided placement that adds up counts as well, and so does having observed the generation `since`.
 */
export function isPlacementSettled(binding: Binding, since = Infinity): boolean {
  if (isObserved(binding)) return true;
  const { placement, clusters = [], replicas = 0 } = binding.spec;
  if (!placement || isTriggered(binding) || hasPolicyChanged(binding, placement)) return false;
  if (isDivided(binding)) return replicas > 0 && totalReplicas(clusters) === replicas;
  const observed = binding.status?.schedulerObservedGeneration ?? 0;
  return observed >= since && !failedScheduledCondition(binding);
}

/** The replicas gained since `before`. Where none were gained, any copy that remains. */
export function replacementOf(
  binding: Binding,
  before: readonly Target[],
  readiness: Readiness,
): Replacement {
  const copies = copiesOf(binding, readiness);
  const earlier = sharesByName(before);
  const gained = copies.filter(({ cluster: name, replicas: after = 0 }) =>
    gains({ name, before: earlier.get(name), after }),
  );
  const readyGained = ({ cluster, ready, replicas = 0 }: Copy) =>
    Math.min(ready, replicas) - (earlier.get(cluster) ?? 0);
  const ready = isDivided(binding)
    ? Math.max(sumOf(gained, readyGained), 0)
    : Math.max(0, ...copies.map((copy) => copy.ready));

  if (gained.length > 0) {
    const waitingOn = gained.filter((copy) => !serves(copy));
    return { serves: waitingOn.length === 0, ready, waitingOn };
  }
  const hasNothingToRun = copies.length === 0 && isWorkload(binding) && !binding.spec.replicas;
  const isServed = hasNothingToRun || copies.some(serves);
  return { serves: isServed, ready, waitingOn: isServed ? [] : copies };
}

export function describeStuck({ waitingOn }: Replacement): string {
  return waitingOn.map(describeCopy).join('; ') || 'it is placed nowhere';
}

/** The members that may know more than the binding does. */
export function membersToAsk({ waitingOn }: Replacement): string[] {
  const unready = waitingOn.filter(
    ({ problem }) => problem === 'Unhealthy' || problem === 'Behind',
  );
  return unready.map(({ cluster }) => cluster);
}

export function waitFor(replacement: Replacement, until?: number): WaitStep {
  const clusters =
    listed(replacement.waitingOn.map(({ cluster }) => cluster)) || 'its new clusters';
  const reason = `ready replicas on ${clusters} (${describeStuck(replacement)})`;
  return { kind: 'wait', reason, until, stuckOn: membersToAsk(replacement) };
}

/** The ready replicas that a placement has now. For Duplicated, those of its best copy. */
export function readyIn(observation: Observation, placement: readonly Target[]): number {
  const counts = placement.map((target) =>
    Math.min(copyIn(observation, target).ready, target.replicas || 1),
  );
  return isDivided(observation.binding) ? sumOf(counts, (ready) => ready) : Math.max(0, ...counts);
}

/** Whether ready replicas that are still needed would stop if the holds were lifted. */
export function areHoldsNeeded(observation: Observation): boolean {
  const { clusters = [], replicas = 0 } = observation.binding.spec;
  const held = holdsOn(observation.binding);
  const others = clusters.filter(({ name }) => !held.some((each) => each.name === name));
  const withHeld = Math.min(readyIn(observation, [...held, ...others]), replicas || 1);
  return readyIn(observation, clusters) < withHeld;
}
