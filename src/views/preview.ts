// The preview of a run: each move, what is skipped, and the totals.
import { groupBy, sumOf } from '../base/collections.ts';
import { count } from '../base/text.ts';
import { describeWorkloadOf } from '../karmada/api/binding.ts';
import { isRunnable, type Move } from '../moves/move.ts';
import type { Plan } from '../moves/plan.ts';
import { splitIntoWaves, type WaveLimits } from '../moves/waves.ts';
import { indent, line, type Line } from '../terminal/lines.ts';
import { estimatorNote, moveLines, planView } from './move.ts';

const MAX_REASONS = 10;

/** These would have moved, so the preview names them. */
function isListedByName({ skipped }: Move): boolean {
  return skipped?.kind !== 'NotScheduled' && skipped?.kind !== 'NothingToDo';
}

/** Counted by reason, the most frequent first. */
function skippedLines(moves: readonly Plan[]): Line[] {
  const skipped = moves.filter((move) => move.skipped);
  const groups = [...groupBy(skipped, (move) => move.skipped?.message).values()].sort(
    (a, b) => Number(isListedByName(b[0])) - Number(isListedByName(a[0])) || b.length - a.length,
  );
  const lines = groups
    .slice(0, MAX_REASONS)
    .flatMap((group) => [
      line(
        `Skipped ${group.length}${group.length > 1 ? ', each because' : ':'} ${group[0].skipped?.message}.`,
      ),
      ...indent(
        group.filter(isListedByName).map(({ binding }) => line(describeWorkloadOf(binding))),
      ),
    ]);
  const rest = sumOf(groups.slice(MAX_REASONS), ({ length }) => length);
  if (rest === 0) return lines;
  return [...lines, line(`Skipped ${rest} for other reasons, which -o json gives.`)];
}

/** `showsRefusals` is for a dry run. A real run reports them as errors. */
export function* previewLines(
  moves: readonly Plan[],
  limits: WaveLimits,
  { showsRefusals = false } = {},
): Generator<Line> {
  const shown = moves.filter(({ skipped }) => skipped === undefined);
  for (const move of shown) {
    const refusal = showsRefusals
      ? [move.refusal?.message, move.refusal?.hint].filter(Boolean).join('; ')
      : '';
    yield* moveLines(Object.assign(planView(move), { refusal: refusal || undefined }));
  }
  const runnable = moves.filter(isRunnable);
  const replicas = count(
    sumOf(runnable, ({ moved }) => moved),
    'replica',
  );
  const waves = count(splitIntoWaves(runnable, limits).length, 'wave');
  const refused = shown.length - runnable.length;
  const total =
    moves.length > 1
      ? [
          line(
            `In all: ${count(runnable.length, 'workload')}, ${replicas}, ${waves}${refused > 0 ? `; ${refused} refused` : ''}.`,
          ),
        ]
      : [];
  yield* [...skippedLines(moves), ...total, ...estimatorNote(moves)];
}
