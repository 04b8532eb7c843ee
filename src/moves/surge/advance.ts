// The steps that end a surge: let the old replicas go once the new ones serve, or else go back.
// Each is worked out from the objects alone, so anyone can carry on after a kill.
import { sumOf } from '../../base/collections.ts';
import { listed } from '../../base/text.ts';
import {
  withAnnotations,
  withClusters,
  withObservedGroup,
  withTasks,
} from '../../karmada/api/binding-edits.ts';
import {
  describeWorkloadOf,
  isDivided,
  schedulerSays,
  taskFor,
  tasksOf,
  type Binding,
} from '../../karmada/api/binding.ts';
import { isSamePlacement, sharesByName } from '../../karmada/api/targets.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { isTriggered } from '../../scheduler/reasons.ts';
import { copiesOf, isDown } from '../../status/copy.ts';
import { describeLoss, lostWithChange } from '../data.ts';
import { holdsOn, liftNeedlessHolds, withoutHolds } from '../holds.ts';
import { predictOrAssume } from '../move.ts';
import { copyIn, type Observation } from '../observation.ts';
import { pinAll, pinnedClusters, releasePins } from '../pinning.ts';
import { Refusal } from '../refusals.ts';
import {
  describeStuck,
  isPlacementSettled,
  membersToAsk,
  replacementOf,
  waitFor,
} from '../replacement.ts';
import { vacatedClusters } from '../risks.ts';
import {
  firstOf,
  normalEvent,
  warningEvent,
  writeFrom,
  writeGroup,
  type Step,
  type Write,
} from '../step.ts';
import { isData } from '../volumes.ts';
import { deadlineOf, withSurge, type Surge } from './record.ts';

function finish({ binding }: Observation, surge: Surge, cause?: string): Write {
  const next = withSurge(withoutHolds(binding), { ...surge, stage: 'Finished', cause });
  const summary = surge.isPlain ? 'it has moved' : 'letting the old replicas go';
  return writeFrom(binding, next, summary, normalEvent('MoveFinished'));
}

/** The old placement, with no trigger left that could move it again. */
function asItWas({ binding, now }: Observation, surge: Surge): Binding {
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

/** `force` goes back even if the scheduler would then take the old replicas away. */
export function goBack(observation: Observation, surge: Surge, cause: string, force = false): Step {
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

  const next = withSurge(asItWas(observation, surge), record);
  const { after } = predictOrAssume(withObservedGroup(next, surge.group), clusterState);
  const lost = vacatedClusters({ before: surge.before, after });
  if (lost.length > 0 && !force) {
    const problem = `${cause}; and it cannot go back, as the scheduler would take it off ${listed(lost)}`;
    const hint =
      'the old replicas stay held; mend the cause and repeat the command, or use `failover release --force`';
    return {
      kind: 'refuse',
      failure: new Refusal('NowhereToRun', `${describeWorkloadOf(binding)}: ${problem}`, hint),
    };
  }
  // A new copy that has been ready may have written something.
  const used = copiesOf(binding, undefined)
    .filter(({ ready }) => ready > 0)
    .map(({ cluster }) => cluster);
  const stuckOn = membersToAsk(replacementOf(binding, surge.before, clusterState?.members));
  return (
    pinAll(observation, used, isData) ??
    writeGroup(binding, surge.group) ?? {
      ...writeFrom(binding, next, `putting the old placement back: ${cause}`, event),
      stuckOn,
    }
  );
}

/** The plan was checked, but the scheduler may have chosen otherwise. */
function unacceptedLoss(observation: Observation, surge: Surge): string | undefined {
  if (surge.deleteData || surge.isPlain) return undefined;
  const loss = lostWithChange(observation, surge.before);
  return loss && describeLoss(loss);
}

/** The ready replicas that going back would restore. */
function readyHeld(observation: Observation): number {
  const shares = sharesByName(observation.binding.spec.clusters ?? []);
  return sumOf(holdsOn(observation.binding), (held) =>
    Math.max(copyIn(observation, held).ready - (shares.get(held.name) ?? 0), 0),
  );
}

function move(observation: Observation, surge: Surge, force: boolean): Step {
  const { binding, clusterState, now } = observation;
  const until = deadlineOf(surge);
  const isOverdue = force || now >= until;
  const giveUp = (cause: string) =>
    surge.isPlain ? finish(observation, surge, cause) : goBack(observation, surge, cause, force);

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
  const isComparable =
    isDivided(binding) || holdsOn(binding).some((held) => isDown(copyIn(observation, held)));
  const isBetterThanOld = isComparable && replacement.ready > readyHeld(observation);
  return isBetterThanOld ? finish(observation, surge, cause) : giveUp(cause);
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
  return writeFrom(binding, withSurge(binding, undefined), 'removing the record of the move');
}

/** `force` settles it now, whatever its deadline. One that is only Preparing is given up. */
export function advanceSurge(observation: Observation, surge: Surge, force = false): Step {
  switch (surge.stage) {
    case 'Preparing':
      return goBack(observation, surge, 'it was never begun');
    case 'Moving':
      return move(observation, surge, force);
    case 'Finished':
    case 'WentBack':
      return close(observation, surge);
  }
}
