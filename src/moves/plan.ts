// A plan: a predicted move, with how it would be carried out and what is known of the workload.
import { distinct } from '../base/collections.ts';
import { changesBetween, forEachChange, type ShareChange } from '../karmada/api/targets.ts';
import { SKIP_REASONS } from '../scheduler/explain/messages.ts';
import type { Prediction } from '../scheduler/predict.ts';
import type { SkipReason } from '../scheduler/reasons.ts';
import { moveFrom, predictOrAssume, type Move } from './move.ts';
import type { Observation } from './observation.ts';
import { refusalIfNotScheduled } from './refusals.ts';

export interface Plan extends Move {
  /** An `apply` is a user's own change, which we only preview. */
  kind: 'rebalance' | 'evict' | 'undo' | 'release' | 'restore' | 'apply';
  observation: Observation;
  eviction?: {
    /** Those that get a task, and those of them that were asked for. */
    clusters: string[];
    named: string[];
    /** Whether the old copies are to go before the replacement starts. */
    isDirect: boolean;
    /** Set if they are Held all the same, for their data. */
    isHeld?: boolean;
    /** Set if it takes over an open surge, with its holds. */
    endsSurge?: boolean;
    /** Why the policy's statePreservation cannot be carried out. */
    unreadableState?: string;
  };
  /** Whether the new replicas start before the old ones go. */
  isSurge?: boolean;
  /** The clusters whose old copy, which an eviction kept running, is deleted. */
  dropsCopiesOn?: string[];
  /** The held clusters that shrink or are left, as it lifts their holds. */
  unheld?: ShareChange[];
  /** The clusters whose pods all start again, with other requirements. */
  replacesPodsOn?: string[];
  /** Whether the scheduler is, if it can be, first made to forget the affinity group that it last used. */
  clearsGroup?: boolean;
  /** It only finishes what an earlier run began. */
  isResumed?: boolean;
  /** Set by the check: it has data, or is a Job that would start again. */
  isStateful?: boolean;
}

/** V8 is many times slower to copy an object if the copy gains a field, so these are there already. */
const SET_LATER = {
  unchangedReason: undefined,
  skipped: undefined,
  refusal: undefined,
  eviction: undefined,
  isSurge: undefined,
  clearsGroup: undefined,
  isStateful: undefined,
};

export function planOf(kind: Plan['kind'], observation: Observation, prediction: Prediction): Plan {
  return { kind, observation, ...SET_LATER, ...moveFrom(observation.binding, prediction) };
}

/** A plan that leaves the placement to whatever the scheduler is doing already. */
export function planAsItStands(kind: Plan['kind'], observation: Observation): Plan {
  const prediction = predictOrAssume(observation.binding, observation.clusterState);
  return { ...planOf(kind, observation, prediction), dependsOnRoom: false };
}

// Every rule asks in turn, and a preview may have tens of thousands of plans.
let latest: { plan: Plan; changes: ShareChange[] } | undefined;

/** Each cluster's change, with the old copies that are deleted. */
export function changesOf(plan: Plan): readonly ShareChange[] {
  if (latest?.plan === plan) return latest.changes;
  const { before, after, dropsCopiesOn = [] } = plan;
  const changes = changesBetween(before, after);
  for (const name of dropsCopiesOn) {
    if (!after.some((target) => target.name === name)) {
      changes.push({ name, before: 0, after: undefined });
    }
  }
  latest = { plan, changes };
  return changes;
}

/** The clusters that a plan concerns: where it is, and where it would or might go. */
export function clustersOf(plan: Plan): string[] {
  const { before, after, dropsCopiesOn = [], alternatives = [] } = plan;
  const names: string[] = [];
  forEachChange(before, after, (name) => names.push(name));
  if (dropsCopiesOn.length + alternatives.length === 0) return names;
  return distinct([...names, ...dropsCopiesOn, ...alternatives.flat().map(({ name }) => name)]);
}

/** What the user has accepted in advance, and how the workloads were chosen. */
export interface Consent {
  force: boolean;
  deleteData: boolean;
  isBulk: boolean;
  statelessOnly?: boolean;
}

/** That of a controller, and of a command without flags. */
export const NO_CONSENT: Consent = { force: false, deleteData: false, isBulk: false };

/** In bulk, what the scheduler leaves alone is passed over. Named, it is an error. */
export function unscheduledPlan(plan: Plan, reason: SkipReason, isBulk: boolean): Plan {
  if (isBulk) return { ...plan, skipped: { kind: 'NotScheduled', message: SKIP_REASONS[reason] } };
  return { ...plan, refusal: refusalIfNotScheduled(plan.binding) };
}

/** Whether the old replicas stop as soon as the scheduler has chosen. */
export function isPlainMove({ kind, isSurge }: Plan): boolean {
  return (kind === 'rebalance' || kind === 'restore' || kind === 'apply') && !isSurge;
}
