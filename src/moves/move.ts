import type { Failure } from '../base/errors.ts';
import { workloadOf, type Binding, type Target } from '../karmada/api/binding.ts';
import { changesBetween, isSamePlacement, replicasMoved, tidy } from '../karmada/api/targets.ts';
import { weighsRoom } from '../scheduler/pass.ts';
import { holdOn } from '../scheduler/reasons.ts';
import { predict, type Prediction, type World } from '../scheduler/predict.ts';
import { HOLDS } from '../scheduler/explain/messages.ts';

export interface Hazard {
  /** The same for the same danger, however the figures in its message change. */
  key: string;
  message: string;
}

/** What an action would do to one binding. It keeps no trace, so that a fleet of them is small. */
export interface Move {
  binding: Binding;
  before: Target[];
  after: Target[];
  /** The replicas that start or stop somewhere. */
  moved: number;
  unschedulable?: string;
  doubts: string[];
  hazards: Hazard[];
  /** Whether the clusters' free room decides where it goes. */
  dependsOnRoom: boolean;
  /** Why nothing would change, if nothing would. */
  standstill?: string;
  /** Why a run passes over it without complaint. */
  skipped?: string;
  /** Why a run would fail rather than carry it out. */
  refusal?: Failure;
}

export const NOT_A_WORKLOAD = 'it is not a workload, so it is left behind unless it is named';

export const MOVED_EARLIER = 'an interrupted run of this command has dealt with it';
export const NO_PREVIEW = 'there is no preview, because the clusters cannot be listed';

/** Without a world, the binding is taken to stay as it is, in doubt. */
export function foresee(
  binding: Binding,
  world: World | undefined,
  options?: { fresh: boolean },
): Prediction {
  if (world) return predict(binding, world, options);
  return {
    after: tidy(binding.spec.clusters),
    hold: holdOn(binding),
    passes: [],
    doubts: [NO_PREVIEW],
  };
}

export function moveFrom(binding: Binding, prediction: Prediction): Move {
  const { after, impasse, doubts, passes, hold } = prediction;
  const before = tidy(binding.spec.clusters);
  return {
    binding,
    before,
    after,
    moved: replicasMoved(changesBetween(before, after)),
    unschedulable: impasse?.message,
    doubts,
    hazards: hold
      ? [{ key: 'hold', message: `the scheduler leaves it alone: ${HOLDS[hold]}` }]
      : [],
    dependsOnRoom: passes.some(({ decisive }) => weighsRoom(decisive.request)),
  };
}

export function changesPlacement({ before, after }: Move): boolean {
  return !isSamePlacement(before, after);
}

export function isRunnable({ skipped, refusal }: Move): boolean {
  return skipped === undefined && refusal === undefined;
}

export function warningsOf({ hazards, doubts }: Move): string[] {
  return [
    ...hazards.map(({ message }) => message),
    ...doubts.map((doubt) => `not exact: ${doubt}`),
  ];
}

/** The item that scripts rely on. Fields may be added, and never taken away. */
export function itemOf(move: Move) {
  const { binding, before, after, unschedulable } = move;
  const { namespace, name } = binding.metadata;
  return {
    workload: workloadOf(binding),
    binding: { namespace, name },
    before,
    after,
    unschedulable,
    skipped: move.skipped ?? move.refusal?.message,
    exact: move.doubts.length === 0,
    warnings: warningsOf(move),
  };
}

/** How a move that was planned again is worse than the one that the user agreed to, if it is. */
export function deterioration(confirmed: Move, now: Move): string | undefined {
  if (now.refusal) return now.refusal.message;
  if (now.unschedulable && !confirmed.unschedulable) return now.unschedulable;
  const accepted = new Set(confirmed.hazards.map(({ key }) => key));
  const hazard = now.hazards.find(({ key }) => !accepted.has(key));
  if (hazard) return hazard.message;
  if (confirmed.doubts.length === 0 && now.doubts.length > 0) return now.doubts.join('; ');
  if (now.moved > confirmed.moved) {
    return `${now.moved} replicas would move, not ${confirmed.moved}`;
  }
  return undefined;
}
