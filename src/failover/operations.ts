// evict, undo and release, as actions that waves can carry out.
import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../base/errors.ts';
import {
  describeWorkload,
  isPlacedOn,
  schedulerSays,
  schedulingFailure,
  type Binding,
} from '../karmada/api/binding.ts';
import type { Dependencies } from '../propagation/dependencies.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import type { Wait } from '../karmada/fleet/poll.ts';
import type { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import type { Move } from '../moves/move.ts';
import type { Action, Step as RunStep } from '../moves/wave-run.ts';
import { holdOn } from '../scheduler/reasons.ts';
import type { World } from '../scheduler/predict.ts';
import { drive, isSchedulerBusy } from '../moves/step-runner.ts';
import { evictionFrom, evictionsOf, hasReplacement } from './protocol/eviction.ts';
import { isData, pinnedClusters } from './protocol/pinning.ts';
import { observe } from './observe.ts';
import {
  forecastEviction,
  planEviction,
  planRelease,
  planUndo,
  type EvictOptions,
} from './plan/evict.ts';
import { nextStep } from './protocol/next-step.ts';
import { forecastUndo } from './plan/relocation.ts';
import { DONE, type Observation, type Step } from '../moves/step.ts';

/** One of the three commands: what it would do to a binding, and its next step there. */
export interface Errand {
  /** Whether a bulk run is about this binding at all. */
  concerns: (binding: Binding, dependencies: Binding[]) => boolean;
  plan: (seen: Observation, world: World | undefined) => Move;
  decide: (seen: Observation, world: World | undefined, move: Move, run: RunStep) => Step;
}

export function evictErrand(options: EvictOptions): Errand {
  const { cluster, amendment } = options;
  return {
    concerns: (binding) =>
      isPlacedOn(binding, cluster) || evictionFrom(binding, cluster) !== undefined,
    plan: (seen, world) => planEviction(seen, world, options),
    decide(seen, world, move, run) {
      const { binding } = seen;
      const isNew = !evictionFrom(binding, cluster);
      if (isNew && isPlacedOn(binding, cluster)) run.approve(planEviction(seen, world, options));
      const relocate = () => forecastEviction(seen, world, options);
      const step = nextStep(seen, cluster, { kind: 'evict', amendment, relocate });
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
  run: RunStep,
): Step | undefined {
  const failure = schedulingFailure(binding);
  const isNews =
    failure && (move.unschedulable || !isDeepStrictEqual(failure, schedulingFailure(move.binding)));
  if (!isNews && !holdOn(binding)) {
    return { kind: 'wait', reason: 'the scheduler to place it elsewhere' };
  }
  const reason = schedulerSays(binding) ?? 'the scheduler leaves it alone';
  if (force && (move.unschedulable || holdOn(binding))) {
    run.onNote(`no replacement: ${reason}`);
    return DONE;
  }
  const hint = 'a copy that still runs is kept; `failover undo` puts it back';
  return {
    kind: 'refuse',
    failure: new Failure(
      `${describeWorkload(binding.spec.resource)} has no replacement: ${reason}`,
      { hint },
    ),
  };
}

function nothingTo(verb: string, seen: Observation, move: Move): Move {
  const workload = describeWorkload(seen.binding.spec.resource);
  return { ...move, refusal: new Failure(`${workload} has no eviction of ours to ${verb}`) };
}

/** Waits for the scheduler too, so that the report shows where the workload ended up. */
function firstUnfinished(steps: Step[], binding: Binding): Step {
  const isPending = isSchedulerBusy(binding) && !holdOn(binding);
  const last: Step = isPending ? { kind: 'wait', reason: 'the scheduler' } : DONE;
  return steps.find(({ kind }) => kind !== 'done') ?? last;
}

function clustersOf(binding: Binding, dependencies: Binding[], only: string | undefined) {
  const isWanted = (cluster: string) => only === undefined || cluster === only;
  const evicted = evictionsOf(binding)
    .map(({ cluster }) => cluster)
    .filter(isWanted);
  return { evicted, pinned: pinnedClusters(dependencies, binding.metadata.name).filter(isWanted) };
}

/** Without a cluster, undoes the latest eviction. */
export function undoErrand(only: string | undefined): Errand {
  const latest = (binding: Binding) => clustersOf(binding, [], only).evicted.at(-1);
  // An undo that was cut short has only its pins left.
  const returnedTo = (binding: Binding, dependencies: Binding[]) =>
    clustersOf(binding, dependencies, only).pinned.filter((each) => isPlacedOn(binding, each));
  return {
    concerns(binding, dependencies) {
      const cluster = latest(binding);
      if (cluster === undefined) return returnedTo(binding, dependencies).length > 0;
      return evictionFrom(binding, cluster)?.progress.purgeStartedAt === undefined;
    },
    plan(seen, world) {
      const cluster = latest(seen.binding);
      if (cluster !== undefined) return planUndo(seen, cluster, world);
      const move = planRelease(seen, [], world, false);
      return returnedTo(seen.binding, seen.dependencies).length > 0
        ? { ...move, standstill: 'it is back already' }
        : nothingTo('undo', seen, { ...move, standstill: undefined });
    },
    decide(seen, world, move) {
      const relocateTo = (cluster: string) => (binding: Binding) => {
        const foreseen = forecastUndo(binding, cluster, world);
        if (foreseen instanceof Failure) throw foreseen;
        return foreseen;
      };
      const undone = latest(move.binding);
      const clusters =
        undone === undefined ? returnedTo(seen.binding, seen.dependencies) : [undone];
      const steps = clusters.map((cluster) =>
        nextStep(seen, cluster, { kind: 'undo', relocate: relocateTo(cluster) }),
      );
      return steps.find(({ kind }) => kind !== 'done') ?? DONE;
    },
  };
}

export function releaseErrand(only: string | undefined, force: boolean): Errand {
  const stepsFor = (seen: Observation) => {
    const { evicted, pinned } = clustersOf(seen.binding, seen.dependencies, only);
    return [...evicted, ...pinned].map((cluster) =>
      nextStep(seen, cluster, { kind: 'release', force }),
    );
  };
  const hasWork = (seen: Observation) => stepsFor(seen).some(({ kind }) => kind !== 'done');
  return {
    concerns: (binding, dependencies) =>
      hasWork({ binding, dependencies, works: new Map(), now: Date.now() }),
    plan(seen, world) {
      const { evicted } = clustersOf(seen.binding, seen.dependencies, only);
      const move = planRelease(seen, evicted, world, force);
      if (evicted.length > 0) return move;
      return hasWork(seen)
        ? { ...move, standstill: 'only its dependencies are still held' }
        : nothingTo('release', seen, { ...move, standstill: undefined });
    },
    decide: (seen, _world, move) =>
      isDeepStrictEqual(move.before, move.after)
        ? (stepsFor(seen).find(({ kind }) => kind !== 'done') ?? DONE)
        : firstUnfinished(stepsFor(seen), seen.binding),
  };
}

export function planner(errand: Errand, fleet: Fleet, dependencies: Dependencies): Action['plan'] {
  return async (binding, world) =>
    errand.plan(await observe(fleet, binding, dependencies.of(binding)), world);
}

export function carrier(errand: Errand, fleet: LiveFleet, wait: Wait): Action['carryOut'] {
  return (move, run) =>
    drive(move.binding, {
      fleet,
      wait,
      decide: (seen) => errand.decide(seen, run.world, move, run),
      onWait: run.onWait,
      onWrite: ({ summary, event, target }) => (event || isData(target)) && run.onNote(summary),
    });
}
