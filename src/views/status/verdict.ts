// A workload's state in one line, and its problems with their fixes.
import { groupBy } from '../../base/collections.ts';
import { count, listed } from '../../base/text.ts';
import { countsCompletions } from '../../diagnosis/counts.ts';
import type { WorkloadStatus } from '../../diagnosis/diagnose.ts';
import type { Problem, State } from '../../diagnosis/problem.ts';
import { describeWorkload } from '../../karmada/api/binding.ts';
import { indent, line, toned, type Line, type Span, type Tone } from '../../terminal/lines.ts';

export const STATE_TONES: Record<State, Tone> = {
  NotPropagated: 'bad',
  Failed: 'bad',
  Unknown: 'bad',
  Progressing: 'warn',
  Complete: 'good',
  Ready: 'good',
};

const MARKS: Record<State, string> = {
  NotPropagated: '✗',
  Failed: '✗',
  Unknown: '?',
  Progressing: '◌',
  Complete: '✓',
  Ready: '✓',
};

/** One reason on more clusters than this is shown for the first few only. */
const MAX_ALIKE = 3;

export const stateSpan = (state: State) => toned(STATE_TONES[state], state);

/** Without a state, it is the mark of a problem that leaves the state alone. */
export function markOf(state: State | undefined): Span {
  return state ? toned(STATE_TONES[state], `${MARKS[state]} `) : toned('warn', '! ');
}

export function describeCounts({ workload, ready, desired }: WorkloadStatus): string {
  return `${ready}/${desired} ${countsCompletions(workload) ? 'completions' : 'ready'}`;
}

/** `ApplyFailed on member2`. */
export function headlineOf({ reason, cluster }: Problem): string {
  return cluster === undefined ? reason : `${reason} on ${cluster}`;
}

export function verdictLine(status: WorkloadStatus): Line {
  const { workload, state, clusters, problems } = status;
  const [worst] = problems;
  const placed = clusters.filter(({ isLeaving }) => !isLeaving).map(({ name }) => name);
  const where = placed.length > 0 ? ` on ${listed(placed)}` : '';
  const detail = worst?.state
    ? ` (${headlineOf(worst)}), with ${describeCounts(status)}`
    : `, with ${describeCounts(status)}${where}`;
  return line(
    markOf(state),
    toned('strong', describeWorkload(workload)),
    ' is ',
    stateSpan(state),
    detail,
  );
}

export function problemLines(problems: readonly Problem[]): Line[] {
  return [...groupBy(problems, ({ reason, link }) => `${reason} ${link}`).values()].flatMap(
    (alike) => {
      const isOnePerCluster = new Set(alike.map(({ cluster }) => cluster)).size === alike.length;
      const shown =
        isOnePerCluster && alike.length > MAX_ALIKE + 1 ? alike.slice(0, MAX_ALIKE) : alike;
      const rest = alike.slice(shown.length).map(({ cluster = '' }) => cluster);
      const lines = shown.flatMap(({ state, reason, message, hint }, index) => [
        line(markOf(state), `${reason}: ${message}`),
        ...(hint && hint !== shown[index + 1]?.hint ? indent([line(toned('muted', hint))]) : []),
      ]);
      const more = `… and on ${count(rest.length, 'more cluster')}: ${listed(rest)}`;
      return rest.length > 0 ? [...lines, ...indent([line(more)])] : lines;
    },
  );
}
