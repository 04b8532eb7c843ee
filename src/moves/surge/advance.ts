// The steps that end a surge: let the old replicas go once the new ones serve, or else go back.
// Each is worked out from the objects alone, so anyone can carry on after a kill.
import { schedulerSays, taskFor } from '../../karmada/api/binding.ts';
import { isSamePlacement } from '../../karmada/api/targets.ts';
import { isTriggered } from '../../scheduler/reasons.ts';
import { describeLoss, lostWithChange } from '../data.ts';
import { liftNeedlessHolds, withoutHolds } from '../holds.ts';
import type { Observation } from '../observation.ts';
import { pinnedClusters, releasePins } from '../pinning.ts';
import { NO_CONSENT } from '../plan.ts';
import {
  areHoldsNeeded,
  describeStuck,
  isPlacementSettled,
  replacementOf,
  waitFor,
} from '../replacement.ts';
import { firstOf, normalEvent, writeFrom, type Step, type Write } from '../step.ts';
import { mayHaveMemberClaims } from '../volumes.ts';
import { goBack, isOldPlacementWorse, type SurgeConsent } from './go-back.ts';
import { correctGroup } from './group.ts';
import { clustersOfSurge, deadlineOf, withSurge, type Surge } from './record.ts';

function finish(observation: Observation, surge: Surge, cause?: string): Write {
  const { binding } = observation;
  const correction = surge.isPlain ? undefined : correctGroup(observation, surge);
  if (correction) return correction;
  const next = withSurge(withoutHolds(binding), { ...surge, stage: 'Finished', cause });
  const summary = surge.isPlain ? 'it has moved' : 'letting the old replicas go';
  const mayLoseClaims = !surge.deleteData && !surge.isPlain && mayHaveMemberClaims(observation);
  return {
    ...writeFrom(binding, next, summary, normalEvent('MoveFinished')),
    // The new clusters too, since what is found may send it back.
    dependsOnClaimsIn: mayLoseClaims ? clustersOfSurge(binding, surge) : undefined,
  };
}

/** The plan was checked, but the scheduler may have chosen otherwise. */
function unacceptedLoss(observation: Observation, surge: Surge): string | undefined {
  if (surge.deleteData || surge.isPlain) return undefined;
  const loss = lostWithChange(observation, surge.before);
  return loss && describeLoss(loss);
}

function move(observation: Observation, surge: Surge, consent: SurgeConsent): Step {
  const { binding, clusterState, now } = observation;
  const until = deadlineOf(surge);
  const isOverdue = consent.force || now >= until;
  const giveUp = (cause: string) =>
    surge.isPlain ? finish(observation, surge, cause) : goBack(observation, surge, cause, consent);

  if (isTriggered(binding) || !isPlacementSettled(binding)) {
    const complaint = schedulerSays(binding);
    if (complaint && (!surge.wasFailing || isOverdue)) {
      return giveUp(`scheduling failed: ${complaint}`);
    }
    if (isOverdue) return giveUp('the scheduler did not answer in time');
    return { kind: 'wait', reason: 'the scheduler', until };
  }
  const loss = unacceptedLoss(observation, surge);
  if (loss) return giveUp(loss);
  const replacement = replacementOf(binding, surge.before, clusterState?.members);
  const isUnchanged = isSamePlacement(surge.before, binding.spec.clusters ?? []);
  if (replacement.serves || isUnchanged) return finish(observation, surge);
  if (!isOverdue) return liftNeedlessHolds(binding) ?? waitFor(replacement, until);

  const cause = `the new replicas did not serve in time: ${describeStuck(replacement)}`;
  // The old replicas may have failed or lost their hold meanwhile, so that going back would lose more.
  const goesOn =
    isOldPlacementWorse(observation, surge) && (consent.force || !areHoldsNeeded(observation));
  return goesOn ? finish(observation, surge, cause) : giveUp(cause);
}

/** Pins on a cluster with an eviction task are that eviction's to release. */
function close(observation: Observation, surge: Surge): Step {
  const { binding } = observation;
  const steps = pinnedClusters(observation)
    .filter((cluster) => !taskFor(binding, cluster))
    .map((cluster) => {
      const deletesData = surge.stage === 'Finished' && surge.dropsClaimsOn?.includes(cluster);
      return releasePins(observation, cluster, { deletesData, hasJustEnded: true });
    });
  const step = firstOf(steps);
  if (step.kind !== 'done') return step;
  return {
    ...writeFrom(binding, withSurge(binding, undefined), 'removing the record of the move'),
    endsMove: surge.stage === 'Finished',
  };
}

/** `force` settles it now, whatever its deadline. One that is only Preparing is given up. */
export function advanceSurge(
  observation: Observation,
  surge: Surge,
  consent: SurgeConsent = NO_CONSENT,
): Step {
  switch (surge.stage) {
    case 'Preparing':
      return goBack(observation, surge, 'it was never begun');
    case 'Moving':
      return move(observation, surge, consent);
    case 'Finished':
    case 'WentBack':
      return close(observation, surge);
  }
}
