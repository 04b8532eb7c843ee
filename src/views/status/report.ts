// All that `status` prints: trees or a table, and what follows them.
import { count } from '../../base/text.ts';
import { onlyFollows } from '../../diagnosis/claim-link.ts';
import type { WorkloadStatus } from '../../diagnosis/diagnose.ts';
import type { EventsAndPods } from '../../diagnosis/events-and-pods.ts';
import { line, type Line } from '../../terminal/lines.ts';
import { statusTree } from './tree.ts';

/** Among everything, a dependency that is well is only noise. */
export const isWorthListing = ({ facts, problems }: WorkloadStatus) =>
  !onlyFollows(facts.binding) || problems.length > 0;

export const isOnCluster = ({ clusters }: WorkloadStatus, cluster: string) =>
  clusters.some(({ name }) => name === cluster);

/** The parts that have lines, with a blank line between them. */
export function separated(parts: readonly Line[][]): Line[] {
  return parts
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index > 0 ? [[], ...lines] : lines));
}

export function treeLines(
  statuses: readonly WorkloadStatus[],
  extras: readonly EventsAndPods[],
  now: number,
): Line[] {
  return separated(
    statuses.map((status, index) => statusTree(status, extras[index] ?? {}, now).lines),
  );
}

/** Says whether a drain is finished. `where` limits that, as in " in namespace shop". */
export function occupancyLine(
  statuses: readonly WorkloadStatus[],
  cluster: string,
  where: string,
): Line {
  if (statuses.length === 0) return line(`Karmada has nothing${where} on ${cluster}.`);
  const leaving = statuses.filter(({ clusters }) =>
    clusters.some(({ name, isLeaving }) => name === cluster && isLeaving),
  );
  const are = statuses.length === 1 ? 'is' : 'are';
  return line(
    `${count(statuses.length, 'object')}${where} ${are} on ${cluster}`,
    leaving.length > 0 && `, ${leaving.length} of them leaving`,
    '.',
  );
}
