// Putting a surge's old placement back, where that loses nothing.
import { listed } from '../../base/text.ts';
import {
  withAnnotations,
  withClusters,
  withObservedGroup,
  withTasks,
} from '../../karmada/api/binding-edits.ts';
import { describeWorkloadOf, taskFor, tasksOf, type Binding } from '../../karmada/api/binding.ts';
import { isSamePlacement } from '../../karmada/api/targets.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { isTriggered } from '../../scheduler/reasons.ts';
import { isDown } from '../../status/copy.ts';
import { describeLoss, lostWithChange, shrinkingBetween } from '../data.ts';
import { withoutHolds } from '../holds.ts';
import { wasAppliedOn } from '../manifests.ts';
import { predictOrAssume } from '../move.ts';
import { copyIn, type Observation } from '../observation.ts';
import { pinAll } from '../pinning.ts';
import { NO_CONSENT, type Consent } from '../plan.ts';
import { Refusal } from '../refusals.ts';
import { membersToAsk, readyIn, replacementOf } from '../replacement.ts';
import { vacatedClusters } from '../risks.ts';
import { warningEvent, writeFrom, writeGroup, type Step } from '../step.ts';
import { bindsData } from '../volumes.ts';
import { withSurge, type Surge } from './record.ts';

/** The old placement, with no trigger left that could move it again. */
function withOldPlacement({ binding, now }: Observation, surge: Surge): Binding {
  const { task, annotations = {} } = surge.onGoingBack ?? {};
  const renewed = task ? [{ ...task, creationTimestamp: formatTimestamp(now) }] : [];
  const others = tasksOf(binding).filter(({ fromCluster }) => fromCluster !== task?.fromCluster);
  const placed = withClusters(withoutHolds(binding), surge.before);
  const next = withAnnotations(
    task ? withTasks(placed, [...others, ...renewed]) : placed,
    annotations,
  );
  if (!isTriggered(binding)) return next;
  return { ...next, spec: { ...next.spec, rescheduleTriggeredAt: undefined } };
}

/** Whether the old placement is dead, or has fewer ready replicas than the present one. */
export function isOldPlacementWorse(observation: Observation, { before }: Surge): boolean {
  const { clusters = [] } = observation.binding.spec;
  if (clusters.length === 0 || isSamePlacement(before, clusters)) return false;
  const isDead = before.length > 0 && before.every((target) => isDown(copyIn(observation, target)));
  return isDead || readyIn(observation, before) < readyIn(observation, clusters);
}

/** Ready or not, a copy may have written something before it failed, or taken over older claims. */
function dataLoss(observation: Observation, next: Binding): string | undefined {
  const { binding, details } = observation;
  // An undo goes back to its eviction, whose task keeps the copy.
  const isKept = (cluster: string) => {
    const task = taskFor(next, cluster);
    return task !== undefined && task.purgeMode !== 'Directly';
  };
  const atStake = (binding.spec.clusters ?? [])
    .filter(({ name }) => !isKept(name))
    .filter(({ name }) => wasAppliedOn(observation, name) || details?.memberClaims.has(name));
  const loss = lostWithChange({ ...observation, binding: next }, atStake);
  return loss && describeLoss(loss);
}

function schedulingProblem(
  { clusterState }: Observation,
  surge: Surge,
  next: Binding,
): string | undefined {
  const restored = withObservedGroup(next, surge.group);
  const lost = vacatedClusters({
    before: surge.before,
    after: predictOrAssume(restored, clusterState).after,
  });
  if (lost.length > 0) return `the scheduler would take it off ${listed(lost)}`;
  // The policy may have changed, so that the next scale would find only the quarantined cluster.
  const failure =
    surge.onGoingBack?.task && predictOrAssume(restored, clusterState, { fresh: true }).failure;
  return failure?.reason === 'NoClusterFit'
    ? `with ${surge.restores} in quarantine, no cluster would fit it`
    : undefined;
}

function obstacleToGoingBack(
  observation: Observation,
  surge: Surge,
  next: Binding,
  consent: SurgeConsent,
) {
  const loss = surge.deleteData || consent.deleteData ? undefined : dataLoss(observation, next);
  if (loss) {
    return { reason: 'DeletesData', problem: loss, flags: '--force --delete-data' } as const;
  }
  if (consent.force) return undefined;
  if (isOldPlacementWorse(observation, surge)) {
    return {
      reason: 'NoServingCluster',
      problem: 'fewer replicas would be ready',
      flags: '--force',
    } as const;
  }
  const problem = schedulingProblem(observation, surge, next);
  return problem ? ({ reason: 'NowhereToRun', problem, flags: '--force' } as const) : undefined;
}

/** What a user who settles a surge has accepted. */
export type SurgeConsent = Pick<Consent, 'force' | 'deleteData'>;

/** Where it cannot go back, the old and the new replicas both stay. */
export function goBack(
  observation: Observation,
  surge: Surge,
  cause: string,
  consent: SurgeConsent = NO_CONSENT,
): Step {
  const { binding, clusterState } = observation;
  const record: Surge = { ...surge, stage: 'WentBack', cause };
  const event = warningEvent('MoveReverted');
  if (surge.stage === 'Preparing') {
    const isUntouched = isSamePlacement(surge.before, binding.spec.clusters ?? []);
    const group = isUntouched ? writeGroup(binding, surge.group) : undefined;
    return (
      group ?? writeFrom(binding, withSurge(binding, record), `giving the move up: ${cause}`, event)
    );
  }

  const next = withSurge(withOldPlacement(observation, surge), record);
  const stuckOn = membersToAsk(replacementOf(binding, surge.before, clusterState?.members));
  const obstacle = obstacleToGoingBack(observation, surge, next, consent);
  if (obstacle) {
    const message = `${describeWorkloadOf(binding)}: ${cause}; and it cannot go back, as ${obstacle.problem}`;
    const hint = `the old and the new replicas both stay; fix the cause and repeat the command, or use \`failover release ${obstacle.flags}\``;
    return { kind: 'refuse', failure: new Refusal(obstacle.reason, message, hint), stuckOn };
  }
  const shrinking = shrinkingBetween(binding.spec.clusters ?? [], surge.before).map(
    ({ name }) => name,
  );
  const used = shrinking.filter((cluster) => wasAppliedOn(observation, cluster));
  const pin = pinAll(observation, used, bindsData);
  if (pin) return pin;
  const write = writeGroup(binding, surge.group) ?? {
    ...writeFrom(binding, next, `putting the old placement back: ${cause}`, event),
    stuckOn,
  };
  // The group's write too: left on the old group, the workload would move at its next scaling.
  return { ...write, dependsOnClaimsIn: shrinking.length > 0 ? shrinking : undefined };
}
