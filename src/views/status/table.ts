// Many workloads, a line each, and the policies that select nothing.
import { groupBy } from '../../base/collections.ts';
import { count } from '../../base/text.ts';
import { stateOn, type WorkloadStatus } from '../../diagnosis/diagnose.ts';
import type { IdlePolicy } from '../../diagnosis/idle-policies.ts';
import { STATES, type Problem } from '../../diagnosis/problem.ts';
import { describeWorkload } from '../../karmada/api/binding.ts';
import { truncateLine } from '../../terminal/fit.ts';
import { indent, line, table, toned, type Line, type Part } from '../../terminal/lines.ts';
import { headlineOf, markOf, stateSpan } from './verdict.ts';

/** A pipe gets this many columns. */
const WIDTH = 100;
const GAP = 2;
const MIN_NAME = 24;
const MIN_COLUMN = 5;
const TITLES = ['WORKLOAD', 'STATE', 'READY', 'PROBLEM OR CLUSTERS'];

export interface TableOptions {
  width: number;
  showsNamespaces: boolean;
  /** The state and numbers are then those on this member. */
  cluster?: string;
}

/** The ends of a name tell more than its middle. */
export function shortened(name: string, width: number): string {
  if (name.length <= width) return name;
  const head = Math.floor(width / 2);
  return `${name.slice(0, head)}…${name.slice(head + 1 - width)}`;
}

/** Unready pods are most likely explained by a dependency that is missing. */
function gistOf(worst: Problem, all: readonly Problem[]): string {
  const missing = all.find(({ reason }) => reason === 'MissingDependency');
  const { gist, message } = (worst.reason === 'Unhealthy' && missing) || worst;
  return gist ?? message;
}

function rowOf(status: WorkloadStatus, { showsNamespaces, cluster }: TableOptions) {
  const { workload, clusters, problems } = status;
  const own = clusters.find(({ name }) => name === cluster);
  const { ready, desired } = own ?? status;
  const [worst] = [...(own?.problems ?? []), ...problems];
  const placed = clusters.filter(({ isLeaving }) => !isLeaving).map((each) => each.name);
  const where = placed.length > 3 ? count(placed.length, 'cluster') : placed.join(', ');
  const headline = worst ? headlineOf(worst) : '';
  const gist = worst && gistOf(worst, problems);
  return {
    name: describeWorkload(showsNamespaces ? workload : { ...workload, namespace: undefined }),
    state: stateOn(status, cluster),
    counts: `${ready}/${desired}`,
    headline,
    detail: worst
      ? line(toned(markOf(worst.state).tone, headline), gist && `: ${gist}`)
      : toned('muted', where),
  };
}

/** Names give way, so that each reason keeps its cluster. */
export function statusTable(statuses: readonly WorkloadStatus[], options: TableOptions): Line[] {
  if (statuses.length === 0) return [];
  const width = options.width === Infinity ? WIDTH : options.width;
  const rows = statuses.map((each) => rowOf(each, options));
  const column = (field: 'state' | 'counts' | 'headline') =>
    rows.reduce((most, row) => Math.max(most, row[field].length), MIN_COLUMN) + GAP;
  const beside = column('state') + column('counts') + column('headline');
  // The last column may end in an ellipsis.
  const nameWidth = Math.max(width - beside - 1, MIN_NAME);
  const cells = rows.map(({ name, state, counts, detail }): Part[] => [
    shortened(name, nameWidth),
    stateSpan(state),
    counts,
    detail,
  ]);
  const header = TITLES.map((title) => toned('strong', title));
  return table([header, ...cells], GAP).map((each) => truncateLine(each, width));
}

export function summaryLine(statuses: readonly WorkloadStatus[]): Line {
  const byState = groupBy(statuses, ({ state }) => state);
  const counts = STATES.flatMap((state) =>
    byState.has(state) ? `${byState.get(state)?.length} ${state}` : [],
  );
  const more = statuses.some(({ problems }) => problems.length > 0)
    ? ' Name one to see it in full.'
    : '';
  return line(toned('muted', `${counts.join(', ')}.${more}`));
}

export function idlePolicyLines(policies: readonly IdlePolicy[]): Line[] {
  return policies.flatMap(({ message, hint }) => [
    line(markOf(undefined), message),
    ...(hint ? indent([line(toned('muted', hint))]) : []),
  ]);
}
