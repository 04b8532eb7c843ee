// When the controller lifts a quarantine: by age, or because the workload has nowhere else to run.
import { listed } from '../../base/text.ts';
import { failedScheduledCondition, isObserved, type Binding } from '../../karmada/api/binding.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { warningEvent, writeFrom } from '../../moves/step.ts';
import { waitForTrigger, withTrigger } from '../../moves/trigger.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { predict } from '../../scheduler/predict.ts';
import { skipReasonOf } from '../../scheduler/reasons.ts';
import { withoutEviction, withProgress } from '../protocol/edits.ts';
import { evictionsOf } from '../protocol/eviction.ts';
import { nextStep } from '../protocol/next-step.ts';
import type { Observation } from '../protocol/observation.ts';
import { RECHECK, type DecideOptions, type Decision } from './decision.ts';
import { isPaused } from './eligibility.ts';

export function expireQuarantines(
  observation: Observation,
  { releaseAfter }: DecideOptions,
): Decision {
  const oldest = evictionsOf(observation.binding).find(({ progress }) => progress.purged);
  if (!oldest || releaseAfter === undefined) return {};
  const until = oldest.startedAt + releaseAfter;
  const step =
    observation.now >= until &&
    nextStep(observation, oldest.cluster, { kind: 'release', force: false });
  return step && step.kind === 'write' ? { write: step } : { until };
}

/** Lifts as few quarantines as make the binding schedulable: of Ready clusters, oldest first. */
export function quarantinesToLift(
  binding: Binding,
  clusterState: ClusterState,
): { next: Binding; lifted: string[] } | undefined {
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
    // Only a fresh scheduling goes back to an earlier affinity group.
    const next = [unblocked, withTrigger(unblocked)].find((each) => {
      const { failure, after } = predict(each, clusterState);
      return !failure && after.some(({ name }) => lifted.includes(name));
    });
    if (next) return { next, lifted };
  }
  return undefined;
}

export const QUARANTINE_LIFTED = warningEvent('QuarantineLifted');
export const describeLifting = (lifted: string[]) =>
  `lifting the quarantine of ${listed(lifted)}, as it has nowhere else to run`;

/** For a binding that the scheduler is failing on. */
export function retryScheduling(observation: Observation, options: DecideOptions): Decision {
  const { binding, now } = observation;
  const latest = evictionsOf(binding).at(-1);
  if (
    !latest ||
    isObserved(binding) ||
    !failedScheduledCondition(binding) ||
    skipReasonOf(binding)
  ) {
    return {};
  }
  const clusterState = options.clusterState();
  const until = now + RECHECK;
  if (predict(binding, clusterState).failure) {
    const lifting = isPaused(binding) ? undefined : quarantinesToLift(binding, clusterState);
    if (!lifting) return { until };
    const wait = waitForTrigger(binding, lifting.next, now);
    if (wait) return { until: wait.until };
    return {
      write: writeFrom(binding, lifting.next, describeLifting(lifting.lifted), QUARANTINE_LIFTED),
    };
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
