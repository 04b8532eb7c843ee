// Recognises what an interrupted run has moved, so that a preview and the real run skip the same.
import { keyOf, type Binding } from '../karmada/api/binding.ts';
import { MOVED_EARLIER } from '../moves/move.ts';
import type { Plan } from '../moves/plan.ts';
import { surgeOf } from '../moves/surge/record.ts';
import type { Journal } from './journal.ts';
import type { Route } from './routes.ts';

export interface Resumed {
  moves: Plan[];
  /** The bindings that the interrupted run moved. */
  earlier: Binding[];
}

/** `known` are the bindings that an earlier start may have marked, chosen now or not. */
export async function resumeRun(
  moves: Plan[],
  known: Binding[],
  journal: Journal,
  route: Route,
): Promise<Resumed> {
  const { written, isFinished } = journal.resume(await route.records(known));
  // An open surge is finished by its own steps.
  const earlier = written.map(({ binding }) => binding).filter((binding) => !surgeOf(binding));
  const moved = new Set(earlier.map(keyOf));
  const isDealtWith = ({ binding, isResumed }: Plan) =>
    !isResumed && (isFinished || moved.has(keyOf(binding)));
  return {
    earlier,
    moves: moves.map((move) =>
      isDealtWith(move) ? { ...move, skipped: MOVED_EARLIER, refusal: undefined } : move,
    ),
  };
}
