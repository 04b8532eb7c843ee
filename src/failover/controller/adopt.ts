// Takes over the evictions that Karmada's own application failover begins.
import type { EvictionTask } from '../../karmada/api/binding-schema.ts';
import { isBuiltInFailover, tasksOf, type Binding } from '../../karmada/api/binding.ts';
import { formatTimestamp } from '../../kube/time.ts';
import type { Observation } from '../../moves/observation.ts';
import { warningEvent, type Write } from '../../moves/step.ts';
import { evictionFrom, PROGRESS, progressOf } from '../protocol/eviction.ts';

function isAdoptable(binding: Binding, task: EvictionTask): boolean {
  const isGivenUp = task.suppressDeletion === false;
  return isBuiltInFailover(task.producer) && !isGivenUp && !evictionFrom(binding, task.fromCluster);
}

/** A key as one step of a JSON Pointer. */
const asPointerStep = (key: string) => key.replaceAll('~', '~0').replaceAll('/', '~1');

/** Karmada drops its own tasks within seconds, so this patch is guarded by tests, not by a version. */
export function adopt({ binding, now }: Observation): Write | undefined {
  const tasks = tasksOf(binding);
  const task = tasks.find((each) => isAdoptable(binding, each));
  if (!task) return undefined;

  const { fromCluster, producer, creationTimestamp = formatTimestamp(now) } = task;
  const taskPath = `/spec/gracefulEvictionTasks/${tasks.indexOf(task)}`;
  const progressPath = `/metadata/annotations/${asPointerStep(PROGRESS.keyFor(fromCluster))}`;
  const progress = progressOf({ ...task, creationTimestamp });
  return {
    kind: 'write',
    target: binding,
    changes: [
      { op: 'test', path: `${taskPath}/fromCluster`, value: fromCluster },
      { op: 'test', path: `${taskPath}/producer`, value: producer },
      { op: 'add', path: `${taskPath}/suppressDeletion`, value: true },
      { op: 'add', path: `${taskPath}/creationTimestamp`, value: creationTimestamp },
      { op: 'add', path: progressPath, value: JSON.stringify(progress) },
    ],
    summary: `holding the eviction from ${fromCluster} that Karmada's own controller began`,
    event: warningEvent('Adopted'),
  };
}
