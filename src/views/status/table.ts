// Many workloads, a line each, and the policies that select nothing.
import { groupBy } from '../../base/collections.ts';
import { count } from '../../base/text.ts';
import type { WorkloadStatus } from '../../diagnosis/diagnose.ts';
import type { IdlePolicy } from '../../diagnosis/idle-policies.ts';
import { STATES } from '../../diagnosis/problem.ts';
import { describeWorkload } from '../../karmada/api/binding.ts';
import { truncateLine } from '../../terminal/fit.ts';
import { indent, line, table, toned, type Line, type Part } from '../../terminal/lines.ts';
import { headlineOf, markOf, stateSpan } from './verdict.ts';

/** A pipe gets this many columns. */
const WIDTH = 100;
/** What the state, the numbers, and a reason with its cluster need. */
const BESIDE_NAME = 58;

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

function row(status: WorkloadStatus, { width, showsNamespaces, cluster }: TableOptions): Part[] {
  const { workload, clusters, problems } = status;
  const own = clusters.find(({ name }) => name === cluster);
  const { state, ready, desired } = own ?? status;
  const [worst] = [...(own?.problems ?? []), ...problems];
  const name = describeWorkload(showsNamespaces ? workload : { ...workload, namespace: undefined });
  const gist = worst?.gist ?? worst?.message;
  const placed = clusters.filter(({ isLeaving }) => !isLeaving).map((each) => each.name);
  const where = placed.length > 3 ? count(placed.length, 'cluster') : placed.join(', ');
  return [
    shortened(name, Math.max(width - BESIDE_NAME, 24)),
    stateSpan(state),
    `${ready}/${desired}`,
    worst
      ? line(toned(markOf(worst.state).tone, headlineOf(worst)), gist && `: ${gist}`)
      : toned('muted', where),
  ];
}

export function statusTable(statuses: readonly WorkloadStatus[], given: TableOptions): Line[] {
  if (statuses.length === 0) return [];
  const options = { ...given, width: given.width === Infinity ? WIDTH : given.width };
  const header = ['WORKLOAD', 'STATE', 'READY', 'PROBLEM OR CLUSTERS'].map((title) =>
    toned('strong', title),
  );
  return table([header, ...statuses.map((each) => row(each, options))], 2).map((each) =>
    truncateLine(each, options.width),
  );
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
