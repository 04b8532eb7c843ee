// One workload as a tree: from its policy to each cluster, and then its dependencies and Events.
import { groupBy } from '../../base/collections.ts';
import { Failure } from '../../base/errors.ts';
import { listed } from '../../base/text.ts';
import { onlyFollows } from '../../diagnosis/claim-link.ts';
import type { ClusterStatus } from '../../diagnosis/cluster-link.ts';
import type { DependencyStatus } from '../../diagnosis/dependency-link.ts';
import type { WorkloadStatus } from '../../diagnosis/diagnose.ts';
import type { EventsAndPods } from '../../diagnosis/events-and-pods.ts';
import type { Link, State } from '../../diagnosis/problem.ts';
import { describeWorkload, type Binding } from '../../karmada/api/binding.ts';
import { ownersOf } from '../../karmada/api/pins.ts';
import { describeObject } from '../../karmada/api/policy.ts';
import { formatAge } from '../../kube/duration.ts';
import { workTargetsOf } from '../../propagation/attach.ts';
import { OverrideFailure } from '../../propagation/overrides/apply.ts';
import type { WorkloadEvent } from '../../status/events.ts';
import type { PodSummary } from '../../status/pods.ts';
import { indent, line, table, toned, type Line, type Part } from '../../terminal/lines.ts';
import { describeWhereabouts } from '../why.ts';
import { markOf, problemLines, verdictLine } from './verdict.ts';

const MAX_EVENTS = 5;

export interface Tree {
  lines: Line[];
  /** The index of each cluster's line. */
  rows: Map<string, number>;
}

interface Node {
  text: Line;
  children?: Node[];
  cluster?: string;
}

function draw(nodes: Node[], prefix: string, tree: Tree): void {
  for (const [index, { text, children = [], cluster }] of nodes.entries()) {
    const isLast = index === nodes.length - 1;
    if (cluster !== undefined) tree.rows.set(cluster, tree.lines.length);
    tree.lines.push(line(toned('muted', `${prefix}${isLast ? '└─ ' : '├─ '}`), text));
    draw(children, `${prefix}${isLast ? '   ' : '│  '}`, tree);
  }
}

function stateAt({ problems }: WorkloadStatus, ...links: Link[]): State {
  return problems.find(({ link, state }) => state && links.includes(link))?.state ?? 'Ready';
}

function policyNode(status: WorkloadStatus): Node {
  const { policy, facts } = status;
  const follows =
    facts.binding &&
    onlyFollows(facts.binding) &&
    `none; it follows ${listed(ownersOf(facts.binding))}`;
  return {
    text: line(
      markOf(stateAt(status, 'claim')),
      'Policy: ',
      policy ? describeWorkload(policy) : follows || 'none',
    ),
  };
}

function overrideNodes({ clusters, facts }: WorkloadStatus): Node[] {
  const applied = clusters.flatMap(({ name, rules }) =>
    rules.map(({ policy }) => ({ name, policy, hasFailed: false })),
  );
  const failed = clusters.flatMap(({ name, problems }) => {
    const failure = facts.renderings?.get(name);
    const isReported = problems.some(({ reason }) => reason === 'OverrideFailed');
    return isReported && failure instanceof OverrideFailure
      ? { name, policy: failure.rule.policy, hasFailed: true }
      : [];
  });
  const byPolicy = groupBy(
    [...failed, ...applied],
    ({ policy, hasFailed }) => `${hasFailed} ${describeObject(policy)}`,
  );
  return Array.from(byPolicy.values(), (group) => {
    const [{ policy, hasFailed }] = group;
    const names = listed([...new Set(group.map(({ name }) => name))]);
    return {
      text: line(
        markOf(hasFailed ? 'Failed' : 'Ready'),
        `Override: ${describeObject(policy)}, ${hasFailed ? 'fails ' : ''}for ${names}`,
      ),
    };
  });
}

export function podLines(pods: readonly PodSummary[] | Failure): Line[] {
  if (pods instanceof Failure) {
    return [line(markOf(undefined), `its pods are unknown: ${pods.message}`)];
  }
  if (pods.length === 0) return [line(toned('muted', 'no pods'))];
  const rows = pods.map(({ name, ready, phase, restarts, images, reason }): Part[] => [
    line(markOf(ready || phase === 'Succeeded' ? 'Ready' : 'Failed'), name),
    restarts > 0 ? `${phase}, restarted ${restarts}×` : phase,
    images.join(', '),
    reason,
  ]);
  return table(rows, 2);
}

/** They are the Work's, which a member that is behind it does not run yet. */
function describeImages({ images, upToDate, isLeaving, problems }: ClusterStatus): string {
  const isWorkOld = isLeaving || problems.some(({ link }) => link === 'render');
  const isOnlyWanted = images.length > 0 && !upToDate && !isWorkOld;
  return `${isOnlyWanted ? 'wants ' : ''}${images.join(', ')}`;
}

function clusterCells(cluster: ClusterStatus): Part[] {
  const { name, state, applied, upToDate, ready, desired, problems, isLeaving } = cluster;
  const isSilent = state === 'Unknown';
  const silence = cluster.isUnreported ? toned('warn', 'no report') : toned('bad', 'down');
  const freshness = upToDate ? 'up to date' : toned('warn', isLeaving ? 'leaving' : 'behind');
  return [
    line(markOf(state), name),
    isSilent ? silence : applied ? 'applied' : toned('bad', 'not applied'),
    isSilent ? '-' : freshness,
    `${ready}/${desired}`,
    describeImages(cluster),
    problems[0] && toned(markOf(problems[0].state).tone, problems[0].reason),
  ];
}

function bindingNode(status: WorkloadStatus, { pods }: EventsAndPods): Node {
  const { clusters, facts } = status;
  const { binding } = facts;
  if (!binding) return { text: line(markOf(status.state), 'Binding: none') };
  const rows = table(clusters.map(clusterCells), 2);
  const children = clusters.map(({ name }, index) => {
    const own = pods?.get(name);
    return {
      text: rows[index] ?? [],
      cluster: name,
      children: own && podLines(own).map((text) => ({ text })),
    };
  });
  const text = line(
    markOf(stateAt(status, 'binding', 'schedule')),
    `Binding: ${binding.metadata.name}, placed ${describePlaced(binding)}`,
  );
  return { text, children };
}

function describePlaced(binding: Binding): string {
  const whereabouts = describeWhereabouts(binding);
  return workTargetsOf(binding).length > 0 ? `on ${whereabouts}` : whereabouts;
}

function dependencyNode({ workload, unsentTo, refusedBy }: DependencyStatus): Node {
  const faults = [
    refusedBy.length > 0 && `fails to apply on ${listed(refusedBy)}`,
    unsentTo.length > 0 && `not sent to ${listed(unsentTo)}`,
  ];
  const fault = faults.filter(Boolean).join('; ');
  return {
    text: line(
      markOf(fault ? undefined : 'Ready'),
      `Needs: ${workload.kind} ${workload.name}`,
      fault && `, ${fault}`,
    ),
  };
}

/** The latest warnings, and then the latest of each other reason. */
function eventLines(events: readonly WorkloadEvent[], now: number): Line[] {
  const warnings = events.filter(({ type }) => type === 'Warning').slice(-MAX_EVENTS);
  const normal = events.filter(({ type }) => type !== 'Warning').toReversed();
  const others = Array.from(
    groupBy(normal, ({ reason }) => reason).values(),
    ([latest]) => latest,
  ).slice(0, MAX_EVENTS - warnings.length);
  const rows = events
    .filter((each) => warnings.includes(each) || others.includes(each))
    .map(({ type, reason, message, count: times, time }): Part[] => [
      toned('muted', time ? formatAge(now - Date.parse(time)) : '?'),
      toned(type === 'Warning' ? 'warn' : 'muted', times > 1 ? `${reason} ×${times}` : reason),
      message,
    ]);
  return rows.length > 0 ? [[], line(toned('strong', 'Events')), ...indent(table(rows, 2))] : [];
}

export function statusTree(status: WorkloadStatus, extras: EventsAndPods, now: number): Tree {
  const tree: Tree = { lines: [verdictLine(status)], rows: new Map() };
  const nodes = [
    policyNode(status),
    ...overrideNodes(status),
    bindingNode(status, extras),
    ...status.dependencies.map(dependencyNode),
  ];
  draw(nodes, '', tree);
  if (status.problems.length > 0) tree.lines.push([], ...problemLines(status.problems));
  tree.lines.push(...eventLines(extras.events ?? [], now));
  return tree;
}
