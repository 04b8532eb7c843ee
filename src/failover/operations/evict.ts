// What `failover evict` does to one binding.
import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../base/errors.ts';
import { listed } from '../../base/text.ts';
import {
  describeWorkloadOf,
  failedScheduledCondition,
  isPlacedOn,
  isWorkload,
  schedulerSays,
  taskFor,
  type Binding,
} from '../../karmada/api/binding.ts';
import { describeLoss, lostWithCopy } from '../../moves/data.ts';
import { changesPlacement, NOT_A_WORKLOAD } from '../../moves/move.ts';
import type { Observation } from '../../moves/observation.ts';
import type { StepContext, Operation } from '../../moves/operation.ts';
import { planAsItStands, type Consent, type Plan } from '../../moves/plan.ts';
import { Refusal, refusalIfNotScheduled } from '../../moves/refusals.ts';
import { describeStuck, membersToAsk, waitFor } from '../../moves/replacement.ts';
import { DONE, firstOf, type Step } from '../../moves/step.ts';
import { skipReasonOf } from '../../scheduler/reasons.ts';
import {
  planEviction,
  predictEviction,
  startEviction,
  type PredictedEviction,
} from '../plan/evict.ts';
import { keptClaimRisks } from '../plan/kept-claims.ts';
import { advanceEviction, cleanUp, clustersWithRecords } from '../protocol/advance.ts';
import {
  evictionFrom,
  evictionsOf,
  graceEnd,
  worksNeeded,
  type Eviction,
} from '../protocol/eviction.ts';
import { applyOverrides, type EvictionOverrides } from '../protocol/overrides.ts';
import { isReplacementPlaced, replacementFor } from '../protocol/phase.ts';
import { withMalformedRisk } from './common.ts';

export interface EvictOptions {
  clusters: string[];
  overrides: EvictionOverrides;
  consent: Consent;
}

/** For the clusters that it has yet to leave. */
function predictNew(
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
function evictionsUnderWay(binding: Binding, { clusters }: EvictOptions): Eviction[] {
  const all = evictionsOf(binding);
  const named = all.filter(({ cluster }) => clusters.includes(cluster));
  const patches = new Set(named.flatMap(({ progress }) => progress.generation ?? []));
  return all.filter((each) => named.includes(each) || patches.has(each.progress.generation ?? -1));
}

/** The protocol's next step. An eviction is not over until its replacement has served. */
function continueEvicting(observation: Observation, options: EvictOptions): Step {
  const { binding } = observation;
  const { clusters, overrides, consent } = options;
  const evictions = evictionsUnderWay(binding, options);
  const steps = evictions.map((eviction) => {
    const changed = clusters.includes(eviction.cluster)
      ? applyOverrides(binding, eviction, overrides)
      : undefined;
    return changed ?? advanceEviction(observation, eviction, consent.force);
  });
  const tidying = clustersWithRecords(observation)
    .filter((cluster) => !evictionFrom(binding, cluster))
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
    ...tidying,
    ...unserved,
    ...steps,
  ]);
}

function notThere(plan: Plan, { clusters, consent }: EvictOptions): Plan {
  const { binding } = plan;
  const [foreign] = clusters.flatMap((cluster) => taskFor(binding, cluster) ?? []);
  const problem = foreign
    ? `is being evicted from ${foreign.fromCluster} by ${foreign.producer}`
    : `does not run on ${listed(clusters)}`;
  if (consent.isBulk) {
    return { ...plan, skipped: { kind: 'NothingToDo', message: `it ${problem}` } };
  }
  const refusal =
    refusalIfNotScheduled(binding) ?? new Failure(`${describeWorkloadOf(binding)} ${problem}`);
  return { ...plan, refusal };
}

/** For a workload that has left the clusters: its eviction is under way, is over, or never was. */
function planResume(observation: Observation, options: EvictOptions): Plan {
  const { clusters, consent } = options;
  const plan = planAsItStands('evict', observation);
  const evictions = evictionsUnderWay(observation.binding, options);
  const losses = consent.deleteData ? keptClaimRisks(observation, clusters, true) : [];
  if (evictions.length === 0 && losses.length === 0) return notThere(plan, options);

  const isOver = continueEvicting(observation, options).kind === 'done';
  const held = evictions
    .filter(({ progress }) => progress.heldForData)
    .map(({ cluster }) => cluster);
  if (isOver && consent.isBulk) {
    const message = `it has been evicted from ${listed(clusters)} already`;
    return { ...plan, skipped: { kind: 'NothingToDo', message } };
  }
  const heldLosses = held
    .flatMap((cluster) => lostWithCopy(observation, cluster))
    .map((loss) => {
      const message = describeLoss(loss);
      return {
        key: 'data',
        message: consent.deleteData
          ? message
          : `the old copy is Held until --delete-data, since ${message}`,
      };
    });
  const unchangedReason = `its eviction from ${listed(clusters)} ${isOver ? 'is complete' : 'will be finished'}`;
  return {
    ...plan,
    isResumed: true,
    risks: [...plan.risks, ...losses, ...heldLosses],
    unchangedReason: changesPlacement(plan) ? undefined : unchangedReason,
  };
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
function purgedInVain(observation: Observation, eviction: Eviction): Step | undefined {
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

function nextStep(
  observation: Observation,
  plan: Plan,
  options: EvictOptions,
  context: StepContext,
): Step {
  const { binding } = observation;
  const { force } = options.consent;
  const predicted = predictNew(observation, options);
  if (predicted) {
    const failure = context.objection(observation);
    return failure ? { kind: 'refuse', failure } : startEviction(observation, predicted);
  }
  const step = continueEvicting(observation, options);
  if (step.kind === 'write' || step.kind === 'refuse') return step;
  const evictions = evictionsUnderWay(binding, options);
  if (evictions.some((each) => !isReplacementPlaced(binding, each))) {
    return withoutReplacement(binding, plan, force, context);
  }
  if (step.kind === 'done') return step;
  if (!step.isLingering) {
    const inVain = force ? evictions.map((each) => purgedInVain(observation, each)) : [];
    return inVain.find(Boolean) ?? step;
  }
  context.onNote(
    `still waiting for ${step.reason}; this command or the controller will finish that later`,
  );
  return DONE;
}

export function evictOperation(options: EvictOptions): Operation {
  const { clusters, consent } = options;
  return {
    consent,
    concerns: ({ binding }) =>
      clusters.some((each) => isPlacedOn(binding, each) || evictionFrom(binding, each)),
    worksNeeded,
    plan(observation) {
      const predicted = predictNew(observation, options);
      const plan = predicted
        ? planEviction(observation, predicted)
        : planResume(observation, options);
      const isLeftBehind = predicted && consent.isBulk && !isWorkload(observation.binding);
      return withMalformedRisk(isLeftBehind ? { ...plan, skipped: NOT_A_WORKLOAD } : plan);
    },
    steps: (plan, context) => (observation) => nextStep(observation, plan, options, context),
  };
}
