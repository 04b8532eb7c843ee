// What the controller does next about one binding. Pure, like the protocol that it calls.
import { listed } from '../../base/text.ts';
import {
  earliestTrigger,
  failedScheduledCondition,
  isBuiltInFailover,
  isObserved,
  type Binding,
} from '../../karmada/api/binding.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { isSchedulerBusy, PATIENCE_WITH_SCHEDULER } from '../../moves/step-runner.ts';
import type { Observation, Write } from '../../moves/step.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { predict } from '../../scheduler/predict.ts';
import { skipReasonOf } from '../../scheduler/reasons.ts';
import { stateProblem } from '../plan/evict.ts';
import { evictionSpecFor, predictRelocation } from '../plan/relocation.ts';
import { write } from '../protocol/advance.ts';
import {
  withAnnotations,
  withEviction,
  withoutEviction,
  withProgress,
  withTrigger,
} from '../protocol/edits.ts';
import { evictionFrom, evictionsOf, PROGRESS, progressOf, tasksOf } from '../protocol/eviction.ts';
import { CONTINUE, nextStep } from '../protocol/next-step.ts';
import { pinnedClusters } from '../protocol/pinning.ts';
import { deadlineIn, timerChanges } from '../protocol/timers.ts';
import { isPaused, isWatched, reasonToLeaveAlone } from './eligibility.ts';

export interface DecideOptions {
  /** Worked out only when it is needed. */
  clusterState: () => ClusterState;
  /** When the rate limit next allows an eviction. */
  mayEvictAt: number;
  /** Milliseconds; quarantines last for ever without it. */
  releaseAfter?: number;
}

export interface Decision {
  write?: Write;
  /** Set if the write belongs to an eviction, and so counts against the rate limit. */
  startsEviction?: boolean;
  warning?: { reason: string; message: string };
  /** When to decide again, even if nothing has changed. */
  until?: number;
}

// What depends on the clusters is tried again this often.
const RECHECK = 30_000;

export function decide(observation: Observation, options: DecideOptions): Decision {
  const { binding, dependencies } = observation;
  if (binding.metadata.deletionTimestamp) return {};
  const adoption = adopt(observation);
  if (adoption) return { write: adoption };

  const tracked = [
    ...evictionsOf(binding).map(({ cluster }) => cluster),
    ...PROGRESS.clusters(binding),
  ];
  const clusters = new Set([...tracked, ...pinnedClusters(dependencies, binding.metadata.name)]);
  const decisions = [...clusters].map((cluster): Decision => {
    const step = nextStep(observation, cluster, CONTINUE);
    return step.kind === 'write'
      ? { write: step }
      : { until: step.kind === 'wait' ? step.until : undefined };
  });
  for (const consider of [updateTimers, expireQuarantines, retryScheduling, evictIfDue]) {
    if (decisions.some((decision) => decision.write)) break;
    decisions.push(consider(observation, options));
  }
  const until = Math.min(...decisions.map((decision) => decision.until ?? Infinity));
  const chosen = decisions.find((each) => each.write) ?? decisions.find((each) => each.warning);
  return { ...chosen, until: until === Infinity ? undefined : until };
}

/** Karmada drops its own tasks within seconds, so this patch is guarded by tests, not by a version. */
function adopt({ binding, now }: Observation): Write | undefined {
  const index = tasksOf(binding).findIndex(
    (task) =>
      isBuiltInFailover(task.producer) &&
      task.suppressDeletion !== false &&
      !evictionFrom(binding, task.fromCluster),
  );
  const task = tasksOf(binding)[index];
  if (!task) return undefined;
  const path = `/spec/gracefulEvictionTasks/${index}`;
  const creationTimestamp = task.creationTimestamp ?? formatTimestamp(now);
  const [[key, value] = []] = Object.entries(
    PROGRESS.write(task.fromCluster, progressOf({ ...task, creationTimestamp })),
  );
  const changes = [
    { op: 'test', path: `${path}/fromCluster`, value: task.fromCluster },
    { op: 'test', path: `${path}/producer`, value: task.producer },
    { op: 'add', path: `${path}/suppressDeletion`, value: true },
    { op: 'add', path: `${path}/creationTimestamp`, value: creationTimestamp },
    { op: 'add', path: `/metadata/annotations/${key?.replace('/', '~1')}`, value },
  ] as const;
  const summary = `hold the eviction from ${task.fromCluster} that Karmada's own controller began`;
  return {
    kind: 'write',
    target: binding,
    changes: [...changes],
    summary,
    event: { type: 'Warning', reason: 'Adopted' },
  };
}

function updateTimers(observation: Observation): Decision {
  const changes = timerChanges(
    observation.binding,
    isWatched(observation.binding),
    observation.now,
  );
  return changes
    ? {
        write: write(
          observation,
          withAnnotations(observation.binding, changes),
          'update its timers',
        ),
      }
    : {};
}

function expireQuarantines(observation: Observation, { releaseAfter }: DecideOptions): Decision {
  const oldest = evictionsOf(observation.binding).find(({ progress }) => progress.purged);
  if (!oldest || releaseAfter === undefined) return {};
  const until = oldest.startedAt + releaseAfter;
  const step =
    observation.now >= until &&
    nextStep(observation, oldest.cluster, { kind: 'release', force: false });
  return step && step.kind === 'write' ? { write: step } : { until };
}

/** Lifts as few quarantines as make the binding schedulable: of Ready clusters, oldest first. */
function quarantinesToLift(
  binding: Binding,
  clusterState: ClusterState,
): { next: Binding; lifted: string[] } | undefined {
  const spare = evictionsOf(binding)
    .filter(
      ({ cluster, progress }) => progress.purged && clusterState.members.get(cluster)?.isReady,
    )
    .map(({ cluster }) => cluster);
  const choices = [
    ...spare.map((cluster) => [cluster]),
    ...spare.map((_, last) => spare.slice(0, last + 1)).slice(1),
  ];
  for (const lifted of choices) {
    const lighter = lifted.reduce(withoutEviction, binding);
    // Only a fresh scheduling goes back to an earlier affinity group.
    const next = [lighter, withTrigger(lighter)].find((each) => {
      const { failure, after } = predict(each, clusterState);
      return !failure && after.some(({ name }) => lifted.includes(name));
    });
    if (next) return { next, lifted };
  }
  return undefined;
}

const QUARANTINE_LIFTED = { type: 'Warning', reason: 'QuarantineLifted' } as const;
const describeLifting = (lifted: string[]) =>
  `lift the quarantine of ${listed(lifted)}, as it has nowhere else to run`;

/** A trigger in the future would stay armed. */
function isTooSoonToTrigger(before: Binding, next: Binding, now: number): boolean {
  return (
    next.spec.rescheduleTriggeredAt !== before.spec.rescheduleTriggeredAt &&
    now < (earliestTrigger(before) ?? 0)
  );
}

/** For a binding that the scheduler is failing on. */
function retryScheduling(observation: Observation, options: DecideOptions): Decision {
  const { binding, now } = observation;
  const latest = evictionsOf(binding).at(-1);
  if (!latest || isObserved(binding) || !failedScheduledCondition(binding) || skipReasonOf(binding))
    return {};
  const clusterState = options.clusterState();
  const until = now + RECHECK;
  if (predict(binding, clusterState).failure) {
    const way = isPaused(binding) ? undefined : quarantinesToLift(binding, clusterState);
    if (!way) return { until };
    if (isTooSoonToTrigger(binding, way.next, now)) return { until: earliestTrigger(binding) };
    return { write: write(observation, way.next, describeLifting(way.lifted), QUARANTINE_LIFTED) };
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
  return { write: write(observation, next, 'ask the scheduler to try again') };
}

function evictIfDue(observation: Observation, options: DecideOptions): Decision {
  const { binding, now } = observation;
  const [due] = (binding.spec.clusters ?? [])
    .filter(({ name }) => !tasksOf(binding).some(({ fromCluster }) => fromCluster === name))
    .map(({ name }) => ({ cluster: name, at: deadlineIn(binding, name, now) ?? Infinity }))
    .filter(({ at }) => at < Infinity)
    .sort((a, b) => a.at - b.at);
  if (!due) return {};
  const actAt = due.at + (isSchedulerBusy(binding) ? PATIENCE_WITH_SCHEDULER : 0);
  return now < actAt ? { until: actAt } : evict(observation, due.cluster, options);
}

function evict(observation: Observation, cluster: string, options: DecideOptions): Decision {
  const { binding, now } = observation;
  const leftAlone = (why: string, until = now + RECHECK): Decision => {
    return {
      warning: {
        reason: 'NotEvicted',
        message: `it is unhealthy on ${cluster}, and stays: ${why}`,
      },
      until,
    };
  };
  const reason = reasonToLeaveAlone(binding);
  if (reason) return leftAlone(reason);
  const evictionSpec = evictionSpecFor(binding, cluster, 'ApplicationFailure');
  if (evictionSpec.purge === 'Directly' && binding.spec.preserveResourcesOnDeletion) {
    return leftAlone('with preserveResourcesOnDeletion, Directly cannot stop the old copy');
  }
  const clusterState = options.clusterState();
  const plain = withEviction(binding, cluster, evictionSpec, now);
  const { failure } = predict(plain, clusterState);
  const way = failure ? quarantinesToLift(plain, clusterState) : { next: plain, lifted: [] };
  if (!way) return leftAlone(`scheduling would then fail: ${failure?.message}`);
  if (isTooSoonToTrigger(binding, way.next, now)) return { until: earliestTrigger(binding) };
  if (now < options.mayEvictAt) {
    return leftAlone('--max-evictions has been reached', options.mayEvictAt);
  }

  const step = nextStep(observation, cluster, {
    kind: 'evict',
    overrides: {},
    relocate: () => predictRelocation(binding, way.next, clusterState),
  });
  if (step.kind !== 'write') return {};
  if (step.target !== binding) {
    return { write: { ...step, summary: `evict it from ${cluster}, and first ${step.summary}` } };
  }
  const problem = stateProblem(binding, cluster, evictionSpec);
  const rescued = way.lifted.length > 0 && {
    summary: `${step.summary}, and ${describeLifting(way.lifted)}`,
    event: QUARANTINE_LIFTED,
  };
  return {
    write: { ...step, ...rescued },
    startsEviction: true,
    warning: problem === undefined ? undefined : { reason: 'StateNotInjected', message: problem },
  };
}
