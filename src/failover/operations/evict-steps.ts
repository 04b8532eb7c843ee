// The steps of `failover evict`, from its first write until the replacement has served.
import { isDeepStrictEqual } from 'node:util';
import { listed } from '../../base/text.ts';
import {
  describeWorkloadOf,
  failedScheduledCondition,
  isPlacedOn,
  schedulerSays,
  taskFor,
  type Binding,
} from '../../karmada/api/binding.ts';
import { describeClearedHolds } from '../../moves/holds.ts';
import type { Observation } from '../../moves/observation.ts';
import type { StepContext } from '../../moves/operation.ts';
import type { Consent, Plan } from '../../moves/plan.ts';
import { Refusal } from '../../moves/refusals.ts';
import { describeStuck, membersToAsk, waitFor } from '../../moves/replacement.ts';
import { DONE, firstOf, type Step } from '../../moves/step.ts';
import { skipReasonOf } from '../../scheduler/reasons.ts';
import { prematurePurge } from '../plan/earlier-evictions.ts';
import { startEviction } from '../plan/evict.ts';
import { predictEviction, type PredictedEviction } from '../plan/predict-eviction.ts';
import { advanceEviction, cleanUp, clustersWithLeftovers } from '../protocol/advance.ts';
import { clustersHeldForData, evictionsOf, graceEnd, type Eviction } from '../protocol/eviction.ts';
import { applyOverrides, type EvictionOverrides } from '../protocol/overrides.ts';
import { isReplacementPlaced, replacementFor } from '../protocol/phase.ts';

export interface EvictOptions {
  clusters: string[];
  overrides: EvictionOverrides;
  consent: Consent;
}

/** For the clusters that it has yet to leave. */
export function predictNewEviction(
  observation: Observation,
  { clusters, overrides, consent }: EvictOptions,
): PredictedEviction | undefined {
  const { binding } = observation;
  const toLeave = clusters.filter((each) => isPlacedOn(binding, each) && !taskFor(binding, each));
  if (toLeave.length === 0) return undefined;
  return predictEviction(observation, {
    clusters: toLeave,
    reason: 'ManualEviction',
    overrides,
    isDrain: consent.isBulk,
  });
}

/** Those of the named clusters, and those that were written in the same patch as one of them. */
export function evictionsUnderWay(binding: Binding, { clusters }: EvictOptions): Eviction[] {
  const all = evictionsOf(binding);
  const named = all.filter(({ cluster }) => clusters.includes(cluster));
  const patches = new Set(named.flatMap(({ progress }) => progress.generation ?? []));
  return all.filter((each) => named.includes(each) || patches.has(each.progress.generation ?? -1));
}

/** Past the grace period, a member that has not answered yet is still waited for. */
function advanceOrAwaitReport(observation: Observation, eviction: Eviction, force: boolean): Step {
  const step = advanceEviction(observation, eviction, force);
  if (step.kind !== 'refuse') return step;
  const replacement = replacementFor(observation, eviction);
  const problems = replacement.waitingOn.map(({ problem }) => problem);
  const isUnanswered =
    problems.length > 0 && problems.every((each) => each === 'NotApplied' || each === 'NoReport');
  return isUnanswered ? waitFor(replacement) : step;
}

/** The protocol's next step. An eviction is not over until its replacement has served. */
export function continueEvicting(observation: Observation, options: EvictOptions): Step {
  const { binding } = observation;
  const { clusters, overrides, consent } = options;
  const evictions = evictionsUnderWay(binding, options);
  const steps = evictions.map((eviction) => {
    const changed = clusters.includes(eviction.cluster)
      ? applyOverrides(observation, eviction, overrides)
      : undefined;
    return changed ?? advanceOrAwaitReport(observation, eviction, consent.force);
  });
  const cleanUps = clustersWithLeftovers(observation)
    .map((cluster) =>
      cleanUp(observation, cluster, {
        deletesData: overrides.deleteData && clusters.includes(cluster),
      }),
    )
    .filter(({ kind }) => kind === 'write');
  const unserved = evictions
    .filter(({ progress }) => !progress.replaced)
    .map((eviction) => waitFor(replacementFor(observation, eviction)));
  const isLingering = (step: Step) => step.kind === 'wait' && step.isLingering === true;
  return firstOf([
    ...steps.filter((step) => !isLingering(step)),
    ...cleanUps,
    ...unserved,
    ...steps,
  ]);
}

/** A forced eviction expects no replacement. Any other fails as soon as the scheduler gives up. */
function withoutReplacement(
  binding: Binding,
  plan: Plan,
  force: boolean,
  { onNote }: StepContext,
): Step {
  const failure = failedScheduledCondition(binding);
  const isNews =
    failure &&
    (plan.unschedulable || !isDeepStrictEqual(failure, failedScheduledCondition(plan.binding)));
  if (!isNews && !skipReasonOf(binding)) {
    return { kind: 'wait', reason: 'the scheduler to place it elsewhere' };
  }
  const reason = schedulerSays(binding) ?? 'the scheduler leaves it alone';
  if (force && (plan.unschedulable || skipReasonOf(binding))) {
    onNote(`no replacement: ${reason}`);
    return DONE;
  }
  const hint = 'a copy that still runs is kept; `failover undo` puts it back';
  const message = `${describeWorkloadOf(binding)} has no replacement: ${reason}`;
  return { kind: 'refuse', failure: new Refusal('NowhereToRun', message, hint) };
}

/** Once --force has purged a copy at the end of its grace period, there is nothing left to wait for. */
function failureAfterForcedPurge(observation: Observation, eviction: Eviction): Step | undefined {
  const { purge, purged, replaced } = eviction.progress;
  if (!purged || replaced || purge !== 'Gracefully' || observation.now < graceEnd(eviction)) {
    return undefined;
  }
  const replacement = replacementFor(observation, eviction);
  const problem = `has left ${eviction.cluster}, but its replacement does not serve: ${describeStuck(replacement)}`;
  const failure = new Refusal(
    'ReplacementNotServing',
    `${describeWorkloadOf(observation.binding)} ${problem}`,
  );
  return { kind: 'refuse', failure, stuckOn: membersToAsk(replacement) };
}

export function nextEvictStep(
  observation: Observation,
  plan: Plan,
  options: EvictOptions,
  context: StepContext,
): Step {
  const { binding } = observation;
  const { force } = options.consent;
  const predicted = predictNewEviction(observation, options);
  if (predicted) {
    const failure = context.objection(observation);
    return failure ? { kind: 'refuse', failure } : startEviction(observation, predicted);
  }
  // The replacement may have stopped serving since the preview.
  if (plan.isResumed && !force) {
    const purge = prematurePurge(observation, options.clusters, options.overrides);
    if (purge) return { kind: 'refuse', failure: purge.refusal };
  }
  const cleared = describeClearedHolds(binding);
  if (cleared) context.onNote(cleared);
  const step = continueEvicting(observation, options);
  if (step.kind === 'write' || step.kind === 'refuse') return step;
  const evictions = evictionsUnderWay(binding, options);
  if (evictions.some((each) => !isReplacementPlaced(binding, each))) {
    return withoutReplacement(binding, plan, force, context);
  }
  if (step.kind === 'done') {
    const held = clustersHeldForData(evictions);
    if (held.length > 0) {
      context.onNote(
        `its old copy on ${listed(held)} is Held, and runs until --delete-data is given`,
      );
    }
    return step;
  }
  if (!step.isLingering) {
    const inVain = force ? evictions.map((each) => failureAfterForcedPurge(observation, each)) : [];
    return inVain.find(Boolean) ?? step;
  }
  context.onNote(
    `still waiting for ${step.reason}; this command or the controller will finish that later`,
  );
  return DONE;
}
