// What `failover evict` does to one binding.
import { Failure } from '../../base/errors.ts';
import { listed } from '../../base/text.ts';
import { describeWorkloadOf, isPlacedOn, isWorkload, taskFor } from '../../karmada/api/binding.ts';
import { describeLoss, lostWithCopy } from '../../moves/data.ts';
import { isHeldOn } from '../../moves/holds.ts';
import { changesPlacement, isRunnable, NOT_A_WORKLOAD } from '../../moves/move.ts';
import type { Observation } from '../../moves/observation.ts';
import type { MoveOperation } from '../../moves/operation.ts';
import { planAsItStands, type Plan } from '../../moves/plan.ts';
import { Refusal, refusalIfNotScheduled } from '../../moves/refusals.ts';
import type { Step } from '../../moves/step.ts';
import { earlierDataRisks, prematurePurge } from '../plan/earlier-evictions.ts';
import { planEviction } from '../plan/evict.ts';
import { keptClaimRisks } from '../plan/kept-claims.ts';
import { clustersHeldForData, evictionFrom, worksNeeded } from '../protocol/eviction.ts';
import { dataRisk } from '../../moves/risks.ts';
import { withMalformedRisk } from './common.ts';
import {
  continueEvicting,
  evictionsUnderWay,
  nextEvictStep,
  predictNewEviction,
  type EvictOptions,
} from './evict-steps.ts';

function planNotPlaced(plan: Plan, { clusters, consent }: EvictOptions): Plan {
  const { binding } = plan;
  const held = clusters.filter((cluster) => isHeldOn(binding, cluster));
  if (held.length > 0) {
    const message = `${describeWorkloadOf(binding)} is not evicted: an open move holds its old replicas on ${listed(held)}`;
    return {
      ...plan,
      refusal: new Refusal('MoveOpen', message, 'repeat the command that began that move'),
    };
  }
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

function describeProgress(step: Step): string {
  if (step.kind === 'refuse') return `is stuck (${step.failure.message})`;
  if (step.kind === 'wait') return `will be finished, after waiting for ${step.reason}`;
  return step.kind === 'done' ? 'is complete' : 'will be finished';
}

/** For a workload that has left the clusters: its eviction is under way, is over, or never was. */
function planResume(observation: Observation, options: EvictOptions): Plan {
  const { clusters, consent } = options;
  const plan = planAsItStands('evict', observation);
  const evictions = evictionsUnderWay(observation.binding, options);
  const deletesClaims =
    consent.deleteData && keptClaimRisks(observation, clusters, true).length > 0;
  if (evictions.length === 0 && !deletesClaims) return planNotPlaced(plan, options);

  const step = continueEvicting(observation, options);
  const isOver = step.kind === 'done';
  const held = clustersHeldForData(evictions);
  if (isOver && consent.isBulk) {
    const message = `it has been evicted from ${listed(clusters)} already`;
    return { ...plan, skipped: { kind: 'NothingToDo', message } };
  }
  const heldLosses = held
    .filter((cluster) => !(consent.deleteData && clusters.includes(cluster)))
    .flatMap((cluster) => lostWithCopy(observation, cluster))
    .map((loss) =>
      dataRisk(`the old copy is Held until --delete-data, since ${describeLoss(loss)}`),
    );
  const unchangedReason = `its eviction from ${listed(clusters)} ${describeProgress(step)}`;
  return {
    ...plan,
    isResumed: true,
    risks: [...plan.risks, ...heldLosses],
    unchangedReason: changesPlacement(plan) ? undefined : unchangedReason,
  };
}

/** The flags also count for the named clusters that it has left already. */
function withEarlierEvictions(plan: Plan, { clusters, overrides, consent }: EvictOptions): Plan {
  if (!isRunnable(plan)) return plan;
  const losses = consent.deleteData ? earlierDataRisks(plan.observation, clusters) : [];
  const purge = prematurePurge(plan.observation, clusters, overrides);
  if (!purge && losses.length === 0) return plan;
  return {
    ...plan,
    risks: [...plan.risks, ...losses, ...(purge ? [purge.risk] : [])],
    refusal: consent.force ? undefined : purge?.refusal,
  };
}

export function evictOperation(options: EvictOptions): MoveOperation {
  const { clusters, consent } = options;
  return {
    consent,
    concerns: ({ binding }) =>
      clusters.some(
        (each) =>
          isPlacedOn(binding, each) || isHeldOn(binding, each) || evictionFrom(binding, each),
      ),
    worksNeeded,
    plan(observation) {
      const predicted = predictNewEviction(observation, options);
      const plan = predicted
        ? planEviction(observation, predicted)
        : planResume(observation, options);
      const isLeftBehind = predicted && consent.isBulk && !isWorkload(observation.binding);
      return withMalformedRisk(
        isLeftBehind ? { ...plan, skipped: NOT_A_WORKLOAD } : withEarlierEvictions(plan, options),
      );
    },
    steps: (plan, context) => (observation) => nextEvictStep(observation, plan, options, context),
  };
}
