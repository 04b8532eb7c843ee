// What the controller does next about one binding. Pure, like the protocol that it calls.
import {
  earliestTrigger,
  isBuiltInFailover,
  isObserved,
  schedulingFailure,
  type Binding,
} from '../../karmada/api/binding.ts';
import { holdOn } from '../../scheduler/reasons.ts';
import { predict, type World } from '../../scheduler/predict.ts';
import { listed } from '../../base/text.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { isPaused, isWatched, restraintOn } from './eligibility.ts';
import { write } from '../protocol/advance.ts';
import { isSchedulerBusy, PATIENCE_WITH_SCHEDULER } from '../../moves/step-runner.ts';
import { advanced, annotated, evicted, released, triggered } from '../protocol/edits.ts';
import { evictionFrom, evictionsOf, PROGRESS, progressOf, tasksOf } from '../protocol/eviction.ts';
import { pinnedClusters } from '../protocol/pinning.ts';
import { stateProblem } from '../plan/evict.ts';
import { CONTINUE, nextStep } from '../protocol/next-step.ts';
import { forecast, termsFor } from '../plan/relocation.ts';
import type { Observation, Write } from '../../moves/step.ts';
import { deadlineIn, timerChanges } from '../protocol/timers.ts';

export interface Circumstances {
  /** Worked out only when it is needed. */
  world: () => World;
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

export function decide(seen: Observation, circumstances: Circumstances): Decision {
  const { binding, dependencies } = seen;
  if (binding.metadata.deletionTimestamp) return {};
  const adoption = adopt(seen);
  if (adoption) return { write: adoption };

  const tracked = [
    ...evictionsOf(binding).map(({ cluster }) => cluster),
    ...PROGRESS.clusters(binding),
  ];
  const clusters = new Set([...tracked, ...pinnedClusters(dependencies, binding.metadata.name)]);
  const decisions = [...clusters].map((cluster): Decision => {
    const step = nextStep(seen, cluster, CONTINUE);
    return step.kind === 'write'
      ? { write: step }
      : { until: step.kind === 'wait' ? step.until : undefined };
  });
  for (const consider of [keepTimers, expireQuarantines, unstick, evictIfDue]) {
    if (decisions.some((decision) => decision.write)) break;
    decisions.push(consider(seen, circumstances));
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

function keepTimers(seen: Observation): Decision {
  const changes = timerChanges(seen.binding, isWatched(seen.binding), seen.now);
  return changes
    ? { write: write(seen, annotated(seen.binding, changes), 'update its timers') }
    : {};
}

function expireQuarantines(seen: Observation, { releaseAfter }: Circumstances): Decision {
  const oldest = evictionsOf(seen.binding).find(({ progress }) => progress.purged);
  if (!oldest || releaseAfter === undefined) return {};
  const until = oldest.startedAt + releaseAfter;
  const step =
    seen.now >= until && nextStep(seen, oldest.cluster, { kind: 'release', force: false });
  return step && step.kind === 'write' ? { write: step } : { until };
}

/** Lifts as few quarantines as make the binding schedulable: of Ready clusters, oldest first. */
function rescue(binding: Binding, world: World): { next: Binding; lifted: string[] } | undefined {
  const spare = evictionsOf(binding)
    .filter(({ cluster, progress }) => progress.purged && world.members.get(cluster)?.isReady)
    .map(({ cluster }) => cluster);
  const choices = [
    ...spare.map((cluster) => [cluster]),
    ...spare.map((_, last) => spare.slice(0, last + 1)).slice(1),
  ];
  for (const lifted of choices) {
    const lighter = lifted.reduce(released, binding);
    // Only a fresh scheduling goes back to an earlier affinity group.
    const next = [lighter, triggered(lighter)].find((each) => {
      const { impasse, after } = predict(each, world);
      return !impasse && after.some(({ name }) => lifted.includes(name));
    });
    if (next) return { next, lifted };
  }
  return undefined;
}

const RESCUED = { type: 'Warning', reason: 'QuarantineLifted' } as const;
const describeRescue = (lifted: string[]) =>
  `lift the quarantine of ${listed(lifted)}, as it has nowhere else to run`;

/** A trigger in the future would stay armed. */
function isTooSoonToTrigger(before: Binding, next: Binding, now: number): boolean {
  return (
    next.spec.rescheduleTriggeredAt !== before.spec.rescheduleTriggeredAt &&
    now < (earliestTrigger(before) ?? 0)
  );
}

/** For a binding that the scheduler is failing on. */
function unstick(seen: Observation, circumstances: Circumstances): Decision {
  const { binding, now } = seen;
  const latest = evictionsOf(binding).at(-1);
  if (!latest || isObserved(binding) || !schedulingFailure(binding) || holdOn(binding)) return {};
  const world = circumstances.world();
  const until = now + RECHECK;
  if (predict(binding, world).impasse) {
    const way = isPaused(binding) ? undefined : rescue(binding, world);
    if (!way) return { until };
    if (isTooSoonToTrigger(binding, way.next, now)) return { until: earliestTrigger(binding) };
    return { write: write(seen, way.next, describeRescue(way.lifted), RESCUED) };
  }
  // The scheduler would take minutes to notice new room, but looks at once at an edited task.
  const { nudgedAt } = latest.progress;
  if (now - (nudgedAt ? Date.parse(nudgedAt) : latest.startedAt) < RECHECK) return { until };
  const at = formatTimestamp(now);
  const next = advanced(
    binding,
    latest.cluster,
    { nudgedAt: at },
    { message: `scheduling retried at ${at}` },
  );
  return { write: write(seen, next, 'ask the scheduler to try again') };
}

function evictIfDue(seen: Observation, circumstances: Circumstances): Decision {
  const { binding, now } = seen;
  const [due] = (binding.spec.clusters ?? [])
    .filter(({ name }) => !tasksOf(binding).some(({ fromCluster }) => fromCluster === name))
    .map(({ name }) => ({ cluster: name, at: deadlineIn(binding, name, now) ?? Infinity }))
    .filter(({ at }) => at < Infinity)
    .sort((a, b) => a.at - b.at);
  if (!due) return {};
  const actAt = due.at + (isSchedulerBusy(binding) ? PATIENCE_WITH_SCHEDULER : 0);
  return now < actAt ? { until: actAt } : evict(seen, due.cluster, circumstances);
}

function evict(seen: Observation, cluster: string, circumstances: Circumstances): Decision {
  const { binding, now } = seen;
  const leftAlone = (why: string, until = now + RECHECK): Decision => {
    return {
      warning: {
        reason: 'NotEvicted',
        message: `it is unhealthy on ${cluster}, and stays: ${why}`,
      },
      until,
    };
  };
  const restraint = restraintOn(binding);
  if (restraint) return leftAlone(restraint);
  const terms = termsFor(binding, cluster, 'ApplicationFailure');
  if (terms.purge === 'Directly' && binding.spec.preserveResourcesOnDeletion) {
    return leftAlone('with preserveResourcesOnDeletion, Directly cannot stop the old copy');
  }
  const world = circumstances.world();
  const plain = evicted(binding, cluster, terms, now);
  const { impasse } = predict(plain, world);
  const way = impasse ? rescue(plain, world) : { next: plain, lifted: [] };
  if (!way) return leftAlone(`scheduling would then fail: ${impasse?.message}`);
  if (isTooSoonToTrigger(binding, way.next, now)) return { until: earliestTrigger(binding) };
  if (now < circumstances.mayEvictAt) {
    return leftAlone('--max-evictions has been reached', circumstances.mayEvictAt);
  }

  const step = nextStep(seen, cluster, {
    kind: 'evict',
    amendment: {},
    relocate: () => forecast(binding, way.next, world),
  });
  if (step.kind !== 'write') return {};
  if (step.target !== binding) {
    return { write: { ...step, summary: `evict it from ${cluster}, and first ${step.summary}` } };
  }
  const problem = stateProblem(binding, cluster, terms);
  const rescued = way.lifted.length > 0 && {
    summary: `${step.summary}, and ${describeRescue(way.lifted)}`,
    event: RESCUED,
  };
  return {
    write: { ...step, ...rescued },
    startsEviction: true,
    warning: problem === undefined ? undefined : { reason: 'StateNotInjected', message: problem },
  };
}
