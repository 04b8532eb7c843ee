// evict, undo and release, as actions that waves can carry out.
import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../base/errors.ts';
import {
  describeWorkloadOf,
  failedScheduledCondition,
  isPlacedOn,
  schedulerSays,
  type Binding,
} from '../karmada/api/binding.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import type { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import type { PollOptions } from '../karmada/fleet/poll.ts';
import type { Move } from '../moves/move.ts';
import { isSchedulerBusy, runToCompletion } from '../moves/step-runner.ts';
import { DONE, type Observation, type Step } from '../moves/step.ts';
import type { Action, MoveRun } from '../moves/wave-run.ts';
import type { Dependencies } from '../propagation/dependencies.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { skipReasonOf } from '../scheduler/reasons.ts';
import { observe } from './observe.ts';
import {
  planEviction,
  planRelease,
  planUndo,
  predictEviction,
  type EvictOptions,
} from './plan/evict.ts';
import { predictUndo } from './plan/relocation.ts';
import { evictionFrom, evictionsOf, hasReplacement } from './protocol/eviction.ts';
import { nextStep } from './protocol/next-step.ts';
import { isData, pinnedClusters } from './protocol/pinning.ts';

/** One of the three commands: what it would do to a binding, and its next step there. */
export interface FailoverOperation {
  /** Whether a bulk run is about this binding at all. */
  concerns: (binding: Binding, dependencies: Binding[]) => boolean;
  plan: (observation: Observation, clusterState: ClusterState | undefined) => Move;
  decide: (
    observation: Observation,
    clusterState: ClusterState | undefined,
    move: Move,
    run: MoveRun,
  ) => Step;
}

export function evictOperation(options: EvictOptions): FailoverOperation {
  const { cluster, overrides } = options;
  return {
    concerns: (binding) =>
      isPlacedOn(binding, cluster) || evictionFrom(binding, cluster) !== undefined,
    plan: (observation, clusterState) => planEviction(observation, clusterState, options),
    decide(observation, clusterState, move, run) {
      const { binding } = observation;
      const isNew = !evictionFrom(binding, cluster);
      if (isNew && isPlacedOn(binding, cluster))
        run.approve(planEviction(observation, clusterState, options));
      const relocate = () => predictEviction(observation, clusterState, options);
      const step = nextStep(observation, cluster, { kind: 'evict', overrides, relocate });
      if (isNew || step.kind === 'write' || step.kind === 'refuse') return step;
      if (!hasReplacement(binding)) return withoutReplacement(binding, move, options, run) ?? step;
      if (step.kind === 'done' || !step.isLingering) return step;
      run.onNote(
        `still waiting for ${step.reason}; this command or the controller will tidy up later`,
      );
      return DONE;
    },
  };
}

/** A forced eviction expects no replacement. Any other fails as soon as the scheduler gives up. */
function withoutReplacement(
  binding: Binding,
  move: Move,
  { force }: EvictOptions,
  run: MoveRun,
): Step | undefined {
  const failure = failedScheduledCondition(binding);
  const isNews =
    failure &&
    (move.unschedulable || !isDeepStrictEqual(failure, failedScheduledCondition(move.binding)));
  if (!isNews && !skipReasonOf(binding)) {
    return { kind: 'wait', reason: 'the scheduler to place it elsewhere' };
  }
  const reason = schedulerSays(binding) ?? 'the scheduler leaves it alone';
  if (force && (move.unschedulable || skipReasonOf(binding))) {
    run.onNote(`no replacement: ${reason}`);
    return DONE;
  }
  const hint = 'a copy that still runs is kept; `failover undo` puts it back';
  return {
    kind: 'refuse',
    failure: new Failure(`${describeWorkloadOf(binding)} has no replacement: ${reason}`, { hint }),
  };
}

function nothingTo(verb: string, observation: Observation, move: Move): Move {
  const workload = describeWorkloadOf(observation.binding);
  return { ...move, refusal: new Failure(`${workload} has no eviction of ours to ${verb}`) };
}

/** Waits for the scheduler too, so that the report shows where the workload ended up. */
function firstUnfinished(steps: Step[], binding: Binding): Step {
  const isPending = isSchedulerBusy(binding) && !skipReasonOf(binding);
  const last: Step = isPending ? { kind: 'wait', reason: 'the scheduler' } : DONE;
  return steps.find(({ kind }) => kind !== 'done') ?? last;
}

function clustersOf(binding: Binding, dependencies: Binding[], only: string | undefined) {
  const isWanted = (cluster: string) => only === undefined || cluster === only;
  const evictedFrom = evictionsOf(binding)
    .map(({ cluster }) => cluster)
    .filter(isWanted);
  return {
    evictedFrom,
    pinned: pinnedClusters(dependencies, binding.metadata.name).filter(isWanted),
  };
}

/** Without a cluster, undoes the latest eviction. */
export function undoOperation(only: string | undefined): FailoverOperation {
  const latest = (binding: Binding) => clustersOf(binding, [], only).evictedFrom.at(-1);
  // An undo that was cut short has only its pins left.
  const returnedTo = (binding: Binding, dependencies: Binding[]) =>
    clustersOf(binding, dependencies, only).pinned.filter((each) => isPlacedOn(binding, each));
  return {
    concerns(binding, dependencies) {
      const cluster = latest(binding);
      if (cluster === undefined) return returnedTo(binding, dependencies).length > 0;
      return evictionFrom(binding, cluster)?.progress.purgeStartedAt === undefined;
    },
    plan(observation, clusterState) {
      const cluster = latest(observation.binding);
      if (cluster !== undefined) return planUndo(observation, cluster, clusterState);
      const move = planRelease(observation, [], clusterState, false);
      return returnedTo(observation.binding, observation.dependencies).length > 0
        ? { ...move, unchangedReason: 'it is back already' }
        : nothingTo('undo', observation, { ...move, unchangedReason: undefined });
    },
    decide(observation, clusterState, move) {
      const relocateTo = (cluster: string) => (binding: Binding) => {
        const predicted = predictUndo(binding, cluster, clusterState);
        if (predicted instanceof Failure) throw predicted;
        return predicted;
      };
      const undone = latest(move.binding);
      const clusters =
        undone === undefined ? returnedTo(observation.binding, observation.dependencies) : [undone];
      const steps = clusters.map((cluster) =>
        nextStep(observation, cluster, { kind: 'undo', relocate: relocateTo(cluster) }),
      );
      return steps.find(({ kind }) => kind !== 'done') ?? DONE;
    },
  };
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
    decide: (observation, _world, move) =>
      isDeepStrictEqual(move.before, move.after)
        ? (stepsFor(observation).find(({ kind }) => kind !== 'done') ?? DONE)
        : firstUnfinished(stepsFor(observation), observation.binding),
  };
}

export function planner(
  operation: FailoverOperation,
  fleet: Fleet,
  dependencies: Dependencies,
): Action['plan'] {
  return async (binding, clusterState) =>
    operation.plan(await observe(fleet, binding, dependencies.of(binding)), clusterState);
}

export function carrier(
  operation: FailoverOperation,
  fleet: LiveFleet,
  wait: PollOptions,
): Action['carryOut'] {
  return (move, run) =>
    runToCompletion(move.binding, {
      fleet,
      wait,
      decide: (observation) => operation.decide(observation, run.clusterState, move, run),
      onWait: run.onWait,
      onWrite: ({ summary, event, target }) => (event || isData(target)) && run.onNote(summary),
    });
}
