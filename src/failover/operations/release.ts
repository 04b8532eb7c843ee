// What `failover release` does to one binding: its quarantines, and whatever else a move has left on it.
import { listed } from '../../base/text.ts';
import { describeWorkloadOf } from '../../karmada/api/binding.ts';
import type { Pin } from '../../karmada/api/pins.ts';
import { changesPlacement } from '../../moves/move.ts';
import type { Observation } from '../../moves/observation.ts';
import type { Operation, StepContext } from '../../moves/operation.ts';
import { orphanedPins, pinnedClusters, releaseOrphanedPin } from '../../moves/pinning.ts';
import { planAsItStands, type Consent, type Plan } from '../../moves/plan.ts';
import { Refusal } from '../../moves/refusals.ts';
import { riskIf, vacatedClusters } from '../../moves/risks.ts';
import { firstOf, type Step } from '../../moves/step.ts';
import { advanceSurge } from '../../moves/surge/advance.ts';
import { isLeftOpen, surgeOf, type Surge } from '../../moves/surge/record.ts';
import { isSchedulerBusy } from '../../moves/trigger.ts';
import { isData } from '../../moves/volumes.ts';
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

/** `staying` are the clusters that this release makes it leave, whose new pins must stay. */
function tidyUp(observation: Observation, options: ReleaseOptions, staying: string[] = []): Step {
  const deletesData = options.consent.deleteData;
  const steps = clustersWithLeftovers(observation)
    .filter((cluster) => isWanted(cluster, options) && !staying.includes(cluster))
    .map((cluster) => cleanUp(observation, cluster, { hasJustEnded: true, deletesData }));
  return (
    releaseOrphanedPin(observation, orphansOn(observation, options), deletesData) ?? firstOf(steps)
  );
}

function planSettling(observation: Observation, surge: Surge, { force, isBulk }: Consent): Plan {
  const plan = { ...planAsItStands('release', observation), isResumed: true };
  if (force || isLeftOpen(surge, observation.now)) {
    return {
      ...plan,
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
      risks: riskIf('data', isData(binding) && consent.deleteData && loss),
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

function planOn(observation: Observation, options: ReleaseOptions): Plan {
  const { only, consent } = options;
  const surge = openSurge(observation, options);
  if (surge) return planSettling(observation, surge, consent);
  const evictions = evictionsFrom(observation.binding, only);
  if (evictions.length > 0) return planRelease(observation, evictions, consent);
  const orphans = orphansOn(observation, options);
  if (orphans.length > 0) return planOrphans(observation, orphans, options);

  const plan = planAsItStands('release', observation);
  if (tidyUp(observation, options).kind === 'done') return nothingTo('release', plan);
  const clusters = pinnedClusters(observation).filter((cluster) => isWanted(cluster, options));
  const risks = keptClaimRisks(observation, clusters, consent.deleteData);
  return {
    ...plan,
    isResumed: true,
    risks,
    unchangedReason: 'only its dependencies are still held',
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
  const step = tidyUp(observation, options, vacatedClusters(plan));
  // The report shows where the workload ended up.
  const isPending = changesPlacement(plan) && isSchedulerBusy(binding) && !skipReasonOf(binding);
  return step.kind === 'done' && isPending ? { kind: 'wait', reason: 'the scheduler' } : step;
}

export function releaseOperation(only: string | undefined, consent: Consent): Operation {
  const options = { only, consent };
  return {
    consent,
    concerns: (observation) =>
      openSurge(observation, options) !== undefined ||
      evictionsFrom(observation.binding, only).length > 0 ||
      orphansOn(observation, options).length > 0 ||
      tidyUp(observation, options).kind !== 'done',
    plan: (observation) => withMalformedRisk(planOn(observation, options)),
    steps: (plan, context) => (observation) => nextStep(observation, plan, options, context),
  };
}
