import { groupBy, sumOf } from '../base/collections.ts';
import { count } from '../base/text.ts';
import { describeWorkloadOf } from '../karmada/api/binding.ts';
import { changesBetween } from '../karmada/api/targets.ts';
import {
  changesPlacement,
  isRunnable,
  MOVED_EARLIER,
  NOT_A_WORKLOAD,
  warningsOf,
  type Move,
} from '../moves/move.ts';
import { splitIntoWaves, type WaveLimits } from '../moves/waves.ts';
import { indent, line, type Line } from '../terminal/lines.ts';
import { moveLines, UNSEEN_NOTE, type MoveView } from './move.ts';

const MAX_REASONS = 10;

function headlineOf(move: Move): string | undefined {
  if (move.unchangedReason) return `nothing would move: ${move.unchangedReason}`;
  if (move.unschedulable) return `scheduling would fail: ${move.unschedulable}`;
  if (!changesPlacement(move)) return 'no move is foreseen';
  return move.moved === 0 ? 'its copies change' : undefined;
}

export function moveView(move: Move): MoveView {
  return {
    workload: describeWorkloadOf(move.binding),
    changes: changesBetween(move.before, move.after),
    moved: move.moved,
    headline: headlineOf(move),
    warnings: warningsOf(move),
  };
}

/** Counted by reason. Those that move only when named are named. */
function skippedLines(moves: readonly Move[]): Line[] {
  const skipped = groupBy(
    moves.filter((move) => move.skipped !== undefined),
    (move) => move.skipped,
  );
  const isNamed = (reason: string | undefined) =>
    reason === NOT_A_WORKLOAD || reason === MOVED_EARLIER;
  const groups = [...skipped].sort(
    ([a, x], [b, y]) => Number(isNamed(b)) - Number(isNamed(a)) || y.length - x.length,
  );
  const rest = sumOf(groups.slice(MAX_REASONS), ([, group]) => group.length);
  const lines = groups.slice(0, MAX_REASONS).flatMap(([reason, group]) => {
    const names = isNamed(reason) ? group.map(({ binding }) => describeWorkloadOf(binding)) : [];
    return [
      line(`Skipped ${group.length}: ${reason}.`),
      ...indent(names.map((name) => line(name))),
    ];
  });
  return rest > 0
    ? [...lines, line(`Skipped ${rest} for other reasons, which -o json gives.`)]
    : lines;
}

/** `showsRefusals` is for a dry run. A real run reports them as errors. */
export function previewLines(
  moves: readonly Move[],
  limits: WaveLimits,
  { showsRefusals = false } = {},
): Line[] {
  const shown = moves.filter(({ skipped }) => skipped === undefined);
  const details = shown.flatMap((move) => {
    const refusal = showsRefusals
      ? [move.refusal?.message, move.refusal?.hint].filter(Boolean).join('; ')
      : '';
    return moveLines({ ...moveView(move), refusal: refusal || undefined });
  });
  const runnable = moves.filter(isRunnable);
  const replicas = count(
    sumOf(runnable, ({ moved }) => moved),
    'replica',
  );
  const waves = count(splitIntoWaves(runnable, limits).length, 'wave');
  const total =
    moves.length > 1
      ? [line(`In all: ${count(runnable.length, 'workload')}, ${replicas}, ${waves}.`)]
      : [];
  return [...details, ...skippedLines(moves), ...total, ...(moves.length > 0 ? [UNSEEN_NOTE] : [])];
}
