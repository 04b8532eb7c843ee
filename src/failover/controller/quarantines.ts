// When the controller lifts a quarantine: by age, or because the workload has nowhere else to run.
import { listed } from '../../base/text.ts';
import {
  failedScheduledCondition,
  isObserved,
  isOnLaterGroup,
  type Binding,
} from '../../karmada/api/binding.ts';
import { formatTimestamp } from '../../kube/time.ts';
import type { Observation } from '../../moves/observation.ts';
import { NO_CONSENT, planOf } from '../../moves/plan.ts';
import { warningEvent, withGroupChange, writeFrom, type GroupChange } from '../../moves/step.ts';
import { surgeOf } from '../../moves/surge/record.ts';
import { withTrigger } from '../../moves/trigger.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { predict } from '../../scheduler/predict.ts';
import { skipReasonOf } from '../../scheduler/reasons.ts';
import { planRelease, releaseWrite } from '../plan/release.ts';
import { predictRelocation } from '../plan/relocation.ts';
import { withoutEviction, withProgress } from '../protocol/edits.ts';
import { evictionsOf } from '../protocol/eviction.ts';
import { relocate } from '../protocol/relocate.ts';
import {
  decisionOf,
  ifAllowed,
  RECHECK,
  type DecideOptions,
  type FailoverDecision,
} from './decision.ts';
import { isPaused } from './eligibility.ts';

export function expireQuarantines(
  observation: Observation,
  { releaseAfter }: DecideOptions,
): FailoverDecision {
  const oldest = evictionsOf(observation.binding).find(({ progress }) => progress.purged);
  if (!oldest || releaseAfter === undefined || surgeOf(observation.binding)) return {};
  const until = oldest.startedAt + releaseAfter;
  if (observation.now < until) return { until };
  return ifAllowed(planRelease(observation, [oldest], NO_CONSENT), 'NotReleased', (plan) => ({
    write: releaseWrite(plan, [oldest.cluster], NO_CONSENT),
  }));
}

/** Lifts as few quarantines as make the binding schedulable: of Ready clusters, oldest first. */
export function quarantinesToLift(
  binding: Binding,
  clusterState: ClusterState | undefined,
): { next: Binding; group: GroupChange; lifted: string[] } | undefined {
  if (!clusterState) return undefined;
  const liftable = evictionsOf(binding)
    .filter(
      ({ cluster, progress }) => progress.purged && clusterState.members.get(cluster)?.isReady,
    )
    .map(({ cluster }) => cluster);
  const choices = [
    ...liftable.map((cluster) => [cluster]),
    ...liftable.map((_, last) => liftable.slice(0, last + 1)).slice(1),
  ];
  for (const lifted of choices) {
    const unblocked = lifted.reduce(withoutEviction, binding);
    // Only a fresh scheduling goes back to an earlier affinity group, and before v1.19 not even that.
    const ways = [
      { next: unblocked, group: undefined },
      { next: withTrigger(unblocked), group: undefined },
      ...(isOnLaterGroup(binding) ? [{ next: withTrigger(unblocked), group: null }] : []),
    ];
    const way = ways.find(({ next, group }) => {
      const { failure, after } = predict(withGroupChange(next, group), clusterState);
      return !failure && after.some(({ name }) => lifted.includes(name));
    });
    if (way) return { ...way, lifted };
  }
  return undefined;
}

export const QUARANTINE_LIFTED = warningEvent('QuarantineLifted');
export const describeLifting = (lifted: string[]) =>
  `lifting the quarantine of ${listed(lifted)}, as it has nowhere else to run`;

/** Whether the scheduler is failing on a binding that has been evicted. */
export function isStuck(binding: Binding): boolean {
  const isFailing = !isObserved(binding) && failedScheduledCondition(binding) !== undefined;
  return (
    isFailing && evictionsOf(binding).length > 0 && !surgeOf(binding) && !skipReasonOf(binding)
  );
}

export function retryScheduling(observation: Observation): FailoverDecision {
  const { binding, clusterState, now } = observation;
  const latest = evictionsOf(binding).at(-1);
  if (!latest || !clusterState || !isStuck(binding)) return {};
  const until = now + RECHECK;
  if (predict(binding, clusterState).failure) {
    const lifting = isPaused(binding) ? undefined : quarantinesToLift(binding, clusterState);
    if (!lifting) return { until };
    const predicted = predictRelocation(observation, lifting.next, lifting.group);
    return ifAllowed(planOf('release', observation, predicted.prediction), 'NotReleased', () =>
      decisionOf(
        relocate(observation, predicted, describeLifting(lifting.lifted), QUARANTINE_LIFTED),
        now,
      ),
    );
  }
  // The scheduler would take minutes to notice new room, but looks at once at an edited task.
  const { nudgedAt } = latest.progress;
  if (now - (nudgedAt ? Date.parse(nudgedAt) : latest.startedAt) < RECHECK) return { until };
  const at = formatTimestamp(now);
  const next = withProgress(
    binding,
    latest.cluster,
    { nudgedAt: at },
    { message: `scheduling retried at ${at}` },
  );
  return { write: writeFrom(binding, next, 'asking the scheduler to try again') };
}
