// What `failover release` does to one binding.
import { isDeepStrictEqual } from 'node:util';
import type { Binding } from '../../karmada/api/binding.ts';
import { DONE, type Step } from '../../moves/step.ts';
import { isSchedulerBusy } from '../../moves/trigger.ts';
import { skipReasonOf } from '../../scheduler/reasons.ts';
import { planRelease } from '../plan/release.ts';
import { nextStep } from '../protocol/next-step.ts';
import type { Observation } from '../protocol/observation.ts';
import { clustersOf, nothingTo, type FailoverOperation } from './operation.ts';

/** Waits for the scheduler too, so that the report shows where the workload ended up. */
function firstUnfinished(steps: Step[], binding: Binding): Step {
  const isPending = isSchedulerBusy(binding) && !skipReasonOf(binding);
  const last: Step = isPending ? { kind: 'wait', reason: 'the scheduler' } : DONE;
  return steps.find(({ kind }) => kind !== 'done') ?? last;
}

export function releaseOperation(only: string | undefined, force: boolean): FailoverOperation {
  const stepsFor = (observation: Observation) => {
    const { evictedFrom, pinned } = clustersOf(observation.binding, observation.dependencies, only);
    return [...evictedFrom, ...pinned].map((cluster) =>
      nextStep(observation, cluster, { kind: 'release', force }),
    );
  };
  const hasWork = (observation: Observation) =>
    stepsFor(observation).some(({ kind }) => kind !== 'done');
  return {
    // Whether there is a step at all depends on neither the Works nor the time.
    concerns: (binding, dependencies) =>
      hasWork({ binding, dependencies, works: new Map(), now: 0 }),
    plan(observation, clusterState) {
      const { evictedFrom } = clustersOf(observation.binding, observation.dependencies, only);
      const move = planRelease(observation, evictedFrom, clusterState, force);
      if (evictedFrom.length > 0) return move;
      return hasWork(observation)
        ? { ...move, unchangedReason: 'only its dependencies are still held' }
        : nothingTo('release', observation, { ...move, unchangedReason: undefined });
    },
    decide: (observation, _clusterState, move) =>
      isDeepStrictEqual(move.before, move.after)
        ? (stepsFor(observation).find(({ kind }) => kind !== 'done') ?? DONE)
        : firstUnfinished(stepsFor(observation), observation.binding),
  };
}
