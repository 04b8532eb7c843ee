// What Karmada's scheduler does with a binding, pass after pass, until it settles.
import type { Binding, Target } from '../karmada/api/binding.ts';
import type { Placement } from '../karmada/api/placement.ts';
import type { Release } from '../karmada/api/releases.ts';
import {
  describePlacement,
  isSamePlacement,
  sharesByName,
  sortedTargets,
} from '../karmada/api/targets.ts';
import { describeRelease, releasesOf } from '../karmada/api/version.ts';
import { rank } from './candidates.ts';
import type { ClusterState } from './cluster-state.ts';
import type { SchedulingFailure } from './failure.ts';
import type { Members } from './members.ts';
import { failureOf, runPass, type Pass } from './pass.ts';
import { passedOverClusters, type PassedOver } from './passed-over.ts';
import {
  hasPolicyChanged,
  isTriggered,
  skipReasonOf,
  standingReason,
  type ScheduleReason,
  type SkipReason,
} from './reasons.ts';
import { requestFor, type Scheduler } from './request.ts';
import { uncertaintiesOf } from './uncertainties.ts';

export interface Prediction {
  /** Where the binding settles. */
  after: Target[];
  failure?: SchedulingFailure;
  skipReason?: SkipReason;
  /** Why the scheduler acts; absent when it leaves the binding alone. */
  scheduleReason?: ScheduleReason;
  passes: Pass[];
  /** The usable clusters of earlier affinity groups, which only a fresh scheduling would try. */
  passedOver?: PassedOver[];
  /** Bounds on where else it may settle, by another draw or on another release. */
  alternatives?: Target[][];
  /** Empty when the prediction is exact. */
  uncertainties: string[];
}

const MAX_PASSES = 10;

const describeOutcome = ({ after, failure }: Prediction) =>
  failure ? `fails and leaves ${describePlacement(after)}` : `gives ${describePlacement(after)}`;

/** What the scheduler makes of a binding: as it stands, or after a trigger if `fresh` is set. */
export function predict(
  binding: Binding,
  clusterState: ClusterState,
  { fresh = false } = {},
): Prediction {
  const releases = releasesOf(clusterState.karmadaVersion);
  const first = predictOn(releases[0], binding, clusterState, fresh);
  return releases.length === 1 ? first : withOtherReleases(first, binding, clusterState, fresh);
}

/** Shows the worst outcome, and gives the others as alternatives. */
function withOtherReleases(
  first: Prediction & { release: Release },
  binding: Binding,
  clusterState: ClusterState,
  fresh: boolean,
): Prediction {
  const later = releasesOf(clusterState.karmadaVersion).slice(1);
  const all = [first, ...later.map((release) => predictOn(release, binding, clusterState, fresh))];
  const uncertainties = [...new Set(all.flatMap((each) => each.uncertainties))];
  if (new Set(all.map(describeOutcome)).size > 1) {
    const answers = all.map((each) => `${describeRelease(each.release)} ${describeOutcome(each)}`);
    uncertainties.push(
      `the release is in doubt: ${answers.join('; ')}; --karmada-version states it`,
    );
  }
  const worst = all.find(({ after }) => after.length === 0) ?? all.find(({ failure }) => failure);
  const shown = worst ?? first;
  const alternatives = all
    .flatMap(({ after, alternatives: drawn = [] }) => [after, ...drawn])
    .filter((each) => !isSamePlacement(each, shown.after));
  return { ...shown, alternatives, uncertainties };
}

function predictOn(
  release: Release,
  binding: Binding,
  clusterState: ClusterState,
  fresh: boolean,
): Prediction & { release: Release } {
  const { placement, clusters = [] } = binding.spec;
  const skipReason = skipReasonOf(binding);
  if (skipReason || !placement) {
    return { release, after: sortedTargets(clusters), skipReason, passes: [], uncertainties: [] };
  }

  const { members } = clusterState;
  const scheduler = { model: clusterState, release };
  // A trigger counts only against an earlier scheduling.
  const isFresh = fresh ? binding.status?.lastScheduledTime !== undefined : isTriggered(binding);
  const scheduleReason = isFresh ? 'trigger' : steadyReason(binding, placement, members, release);
  const outcome: Pick<Prediction, 'after' | 'failure' | 'passes'> = scheduleReason
    ? converge(binding, placement, members, isFresh, scheduler)
    : { after: clusters, passes: [] };
  const { passes, failure } = outcome;
  const uncertainties = uncertaintiesOf(binding, passes, clusterState, release);
  if (passes.length === MAX_PASSES) {
    uncertainties.push('the scheduler may never settle on one placement');
  }
  const after = sortedTargets(outcome.after);
  const passedOver = (isFresh ? [] : passedOverClusters(binding, members, scheduler)).filter(
    ({ cluster }) => !after.some(({ name }) => name === cluster),
  );
  const alternatives = largestSharesByTieBreak(after, passes);
  return {
    release,
    after,
    failure,
    passes,
    alternatives,
    scheduleReason,
    passedOver,
    uncertainties,
  };
}

/** The most that each cluster can get where lots are drawn. Not all of them can at once. */
function largestSharesByTieBreak(after: Target[], passes: Pass[]): Target[][] | undefined {
  if (!passes.some(({ decisive }) => decisive.divisions.some(({ drawn }) => drawn))) {
    return undefined;
  }
  const draws = passes.flatMap(({ decisive }) => decisive.divisions).filter(({ drawn }) => drawn);
  const most = sharesByName(after);
  for (const { drawn = [], shares } of draws) {
    const tied = shares.filter(({ name }) => drawn.includes(name));
    const lucky = Math.max(...tied.map(({ kept, won }) => kept + won));
    for (const name of drawn) most.set(name, Math.max(most.get(name) ?? 0, lucky));
  }
  return [sortedTargets(Array.from(most, ([name, replicas]) => ({ name, replicas })))];
}

function steadyReason(
  binding: Binding,
  placement: Placement,
  members: Members,
  release: Release,
): ScheduleReason | undefined {
  if (hasPolicyChanged(binding, placement)) return 'policy';
  return standingReason(binding, placement, binding.spec.clusters ?? [], members, release);
}

/** The scheduler's own write queues the binding again, until a pass changes nothing. */
function converge(
  binding: Binding,
  placement: Placement,
  members: Members,
  startsFresh: boolean,
  scheduler: Scheduler,
) {
  const passes: Pass[] = [];
  let after: Target[] = binding.spec.clusters ?? [];
  let group = binding.status?.schedulerObservingAffinityName;
  let isFresh = startsFresh;
  for (;;) {
    const pass = runPass(members, requestFor(binding, placement, after, isFresh, scheduler), group);
    passes.push(pass);
    const { targets, failure, request } = pass.decisive;
    const before = after;
    after = targets ?? (failure?.reason === 'NoClusterFit' ? [] : before);
    if (targets) {
      // Only a success disarms the trigger.
      isFresh = false;
      group = request.group?.affinityName;
    }
    const runsAgain =
      isFresh ||
      standingReason(binding, placement, after, members, scheduler.release) !== undefined;
    if (!runsAgain || isSamePlacement(before, after) || passes.length === MAX_PASSES) {
      return { after, failure: failureOf(pass), passes };
    }
  }
}

/**
 * The targets as the scheduler writes them. Copies that are not divided go in its order of
 * preference, and a new order alone makes Karmada render every Work again.
 */
export function inWrittenOrder({
  after,
  passes,
}: Prediction): { name: string; replicas?: number }[] {
  const { request, admitted = [], targets } = passes.at(-1)?.decisive ?? {};
  if (
    !request ||
    !targets ||
    after.length < 2 ||
    (request.hasShares && request.strategy !== 'duplicated')
  ) {
    return after;
  }
  const byName = new Map(after.map((target) => [target.name, target]));
  return rank(admitted, request, true).flatMap(({ name }) => byName.get(name) ?? []);
}
