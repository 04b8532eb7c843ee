// What `failover release` does to one binding: its quarantines, and whatever else a move has left on it.
import { listed } from '../../base/text.ts';
import { describeWorkloadOf } from '../../karmada/api/binding.ts';
import type { Pin } from '../../karmada/api/pins.ts';
import { describeLoss, effectsOf, isLoss, shrinkingBetween } from '../../moves/data.ts';
import { holdsOn } from '../../moves/holds.ts';
import { changesPlacement, isRunnable } from '../../moves/move.ts';
import type { Observation } from '../../moves/observation.ts';
import type { MoveOperation, StepContext } from '../../moves/operation.ts';
import { orphanedPins, pinnedClusters, releaseOrphanedPin } from '../../moves/pinning.ts';
import { planAsItStands, type Consent, type Plan } from '../../moves/plan.ts';
import { Refusal } from '../../moves/refusals.ts';
import { dataRisk, distinctRisks, riskIf, vacatedClusters, type Risk } from '../../moves/risks.ts';
import { firstOf, type Step } from '../../moves/step.ts';
import { advanceSurge } from '../../moves/surge/advance.ts';
import { isLeftOpen, surgeOf, type Surge } from '../../moves/surge/record.ts';
import { isSchedulerBusy } from '../../moves/trigger.ts';
import { bindsData } from '../../moves/volumes.ts';
import { skipReasonOf } from '../../scheduler/reasons.ts';
import { keptClaimRisks } from '../plan/kept-claims.ts';
import { planRelease, releaseWrite } from '../plan/release.ts';
import { cleanUp, clustersWithLeftovers } from '../protocol/advance.ts';
import { evictionsFrom, nothingTo, withMalformedRisk } from './common.ts';

interface ReleaseOptions {
  /** Narrows it to one cluster. */
  only: string | undefined;
  consent: Consent;
}

const isWanted = (cluster: string, { only }: ReleaseOptions) =>
  only === undefined || cluster === only;

function openSurge({ binding }: Observation, options: ReleaseOptions): Surge | undefined {
  const surge = surgeOf(binding);
  const clusters = [...(surge?.before ?? []), ...(binding.spec.clusters ?? [])];
  return options.only === undefined || clusters.some(({ name }) => isWanted(name, options))
    ? surge
    : undefined;
}

const orphansOn = (observation: Observation, options: ReleaseOptions) =>
  orphanedPins(observation).filter(({ cluster }) => isWanted(cluster, options));

/** The clusters that it returns to, where it needs the claims that were kept. */
const enteredClusters = ({ before, after }: Plan) =>
  vacatedClusters({ before: after, after: before });

/** The new pins on the clusters that `plan` makes it leave must stay. */
function cleanUpLeftovers(observation: Observation, options: ReleaseOptions, plan?: Plan): Step {
  const { deleteData } = options.consent;
  const staying = plan ? vacatedClusters(plan) : [];
  const entered = plan ? enteredClusters(plan) : [];
  const steps = clustersWithLeftovers(observation)
    .filter((cluster) => isWanted(cluster, options) && !staying.includes(cluster))
    .map((cluster) => {
      const deletesData = deleteData && !entered.includes(cluster);
      return cleanUp(observation, cluster, { hasJustEnded: true, deletesData });
    });
  return (
    releaseOrphanedPin(observation, orphansOn(observation, options), deleteData) ?? firstOf(steps)
  );
}

/** Whether it is finished or put back, one side of the surge goes. */
function lossesOfEitherSide(observation: Observation, { before }: Surge): Risk[] {
  const { clusters = [] } = observation.binding.spec;
  const changes = [...shrinkingBetween(before, clusters), ...shrinkingBetween(clusters, before)];
  return effectsOf(observation, changes, { pinsClaims: false })
    .filter(isLoss)
    .map((loss) => dataRisk(describeLoss(loss, 'could be')));
}

function planEndOfSurge(observation: Observation, surge: Surge, consent: Consent): Plan {
  const { force, deleteData, isBulk } = consent;
  const plan = { ...planAsItStands('release', observation), isResumed: true };
  if (force || isLeftOpen(surge, observation.now)) {
    return {
      ...plan,
      risks: [...plan.risks, ...(deleteData ? lossesOfEitherSide(observation, surge) : [])],
      unchangedReason:
        'its open move will be finished if the new replicas serve, and else put back',
    };
  }
  const message = `its move is open${surge.deadline ? ` until ${surge.deadline}` : ''}`;
  if (isBulk) {
    return {
      ...plan,
      skipped: { kind: 'NothingToDo', message: 'its move has not reached its deadline' },
    };
  }
  const hint = 'repeat the command that began it; --force settles it now';
  return {
    ...plan,
    refusal: new Refusal(
      'MoveOpen',
      `${describeWorkloadOf(plan.binding)} is not released: ${message}`,
      hint,
    ),
  };
}

function planOrphans(observation: Observation, pins: Pin[], { consent }: ReleaseOptions): Plan {
  const { binding } = observation;
  const plan = planAsItStands('release', observation);
  const clusters = listed([...new Set(pins.map(({ cluster }) => cluster))]);
  if (releaseOrphanedPin(observation, pins, consent.deleteData)) {
    const loss = `${describeWorkloadOf(binding)} would be deleted from ${clusters}, with its data`;
    const unchangedReason = `it is no longer kept on ${clusters} for a workload that has been deleted`;
    return {
      ...plan,
      unchangedReason,
      risks: riskIf('data', bindsData(binding) && consent.deleteData && loss),
    };
  }
  const message =
    'it is kept for a deleted workload, and goes only if it is named with --delete-data';
  if (consent.isBulk) return { ...plan, risks: [], skipped: { kind: 'Stateful', message } };
  return {
    ...plan,
    risks: [],
    refusal: new Refusal(
      'DeletesData',
      `${describeWorkloadOf(binding)} is not released: ${message}`,
    ),
  };
}

function planReleaseOf(observation: Observation, options: ReleaseOptions): Plan {
  const { only, consent } = options;
  const surge = openSurge(observation, options);
  if (surge) return planEndOfSurge(observation, surge, consent);
  const evictions = evictionsFrom(observation.binding, only);
  if (evictions.length > 0) return planRelease(observation, evictions, consent);
  const orphans = orphansOn(observation, options);
  if (orphans.length > 0) return planOrphans(observation, orphans, options);

  const plan = planAsItStands('release', observation);
  if (cleanUpLeftovers(observation, options).kind === 'done') return nothingTo('release', plan);
  return {
    ...plan,
    isResumed: true,
    risks: claimRisks(plan, options),
    unchangedReason: 'only the pins of its dependencies are left to remove',
  };
}

function claimRisks(plan: Plan, options: ReleaseOptions): Risk[] {
  const entered = enteredClusters(plan);
  const clusters = pinnedClusters(plan.observation).filter(
    (cluster) => isWanted(cluster, options) && !entered.includes(cluster),
  );
  return keptClaimRisks(plan.observation, clusters, options.consent.deleteData);
}

/** Whatever a release begins with, it ends by removing what earlier moves have left. */
function withLeftovers(plan: Plan, options: ReleaseOptions): Plan {
  if (!isRunnable(plan)) return plan;
  const { binding } = plan;
  const claims = options.consent.deleteData ? claimRisks(plan, options) : [];
  const holds = surgeOf(binding) ? [] : holdsOn(binding);
  const liftsHolds = holds.some(({ name }) => isWanted(name, options));
  return {
    ...plan,
    risks: distinctRisks([...plan.risks, ...claims]),
    unheld: liftsHolds ? shrinkingBetween(holds, binding.spec.clusters) : plan.unheld,
  };
}

function nextStep(
  observation: Observation,
  plan: Plan,
  options: ReleaseOptions,
  context: StepContext,
): Step {
  const { binding } = observation;
  const { only, consent } = options;
  const surge = openSurge(observation, options);
  const evictions = evictionsFrom(binding, only);
  const failure = surge || evictions.length > 0 ? context.objection(observation) : undefined;
  if (failure) return { kind: 'refuse', failure };
  if (surge) return advanceSurge(observation, surge, consent);
  if (evictions.length > 0) {
    const clusters = evictions.map(({ cluster }) => cluster);
    return releaseWrite(planRelease(observation, evictions, consent), clusters, consent);
  }
  const step = cleanUpLeftovers(observation, options, plan);
  // The report shows where the workload ended up.
  const isPending = changesPlacement(plan) && isSchedulerBusy(binding) && !skipReasonOf(binding);
  return step.kind === 'done' && isPending ? { kind: 'wait', reason: 'the scheduler' } : step;
}

export function releaseOperation(only: string | undefined, consent: Consent): MoveOperation {
  const options = { only, consent };
  return {
    consent,
    concerns: (observation) =>
      openSurge(observation, options) !== undefined ||
      evictionsFrom(observation.binding, only).length > 0 ||
      orphansOn(observation, options).length > 0 ||
      cleanUpLeftovers(observation, options).kind !== 'done',
    plan: (observation) =>
      withMalformedRisk(withLeftovers(planReleaseOf(observation, options), options)),
    steps: (plan, context) => (observation) => nextStep(observation, plan, options, context),
  };
}
