// Recognises what an interrupted run has moved, so that a preview and the real run skip the same.
import { keyOf, type Binding } from '../karmada/api/binding.ts';
import { MOVED_EARLIER, type Move } from '../moves/move.ts';
import type { Journal } from './journal.ts';
import type { Route } from './routes.ts';

export interface Resumed {
  moves: Move[];
  /** The bindings that the interrupted run moved. */
  earlier: Binding[];
}

/** `known` are the bindings that an earlier start may have marked, chosen now or not. */
export async function resumeRun(
  moves: Move[],
  known: Binding[],
  journal: Journal,
  route: Route,
): Promise<Resumed> {
  const { written, isFinished } = journal.resume(await route.records(known));
  const earlier = written.map(({ binding }) => binding);
  const moved = new Set(earlier.map(keyOf));
  const isDealtWith = ({ binding }: Move) => isFinished || moved.has(keyOf(binding));
  return {
    earlier,
    moves: moves.map((move) =>
      isDealtWith(move) ? { ...move, skipped: MOVED_EARLIER, refusal: undefined } : move,
    ),
  };
}
