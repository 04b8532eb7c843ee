// The Workloads tab: a row a workload, with problems first.
import { sumOf } from '../../base/collections.ts';
import { compareText } from '../../base/text.ts';
import type { WorkloadStatus } from '../../diagnosis/diagnose.ts';
import type { Reason } from '../../diagnosis/problem.ts';
import { evictionsOf } from '../../failover/protocol/eviction.ts';
import { describeKey } from '../../kube/objects.ts';
import { changesPlacement, type Move } from '../../moves/move.ts';
import { Refusal } from '../../moves/refusals.ts';
import { isClaimed } from '../../propagation/claim.ts';
import { previewRebalance } from '../../rebalance/plan.ts';
import { line, toned, type Line, type Part } from '../../terminal/lines.ts';
import { isWorthListing } from '../../views/status/report.ts';
import { shortened } from '../../views/status/table.ts';
import { markOf, stateSpan } from '../../views/status/verdict.ts';
import type { ClusterMarks } from '../cluster-marks.ts';
import type { Diagnoses } from '../diagnoses.ts';
import { memoized, type Placements } from '../placements.ts';
import {
  cellsOf,
  ENTER,
  titlesOf,
  type ActionName,
  type Column,
  type Row,
  type Tab,
} from '../screen/tab.ts';
import { WorkloadPages } from './workload-pages.ts';

/** From this width on, a row names its clusters and has room for more. */
const WIDE = 120;
const MAX_NAMED = 3;
const BROKEN: Reason[] = ['ClusterNotReady', 'ApplyFailed', 'Unhealthy'];

/** What a row's cells are made from. */
interface Subject {
  status: WorkloadStatus;
  name: string;
  marks: ClusterMarks;
  quarantines: string[];
  /** Undefined until the clusters are known. */
  rebalance: () => Move | undefined;
}

const targetsOf = ({ clusters }: WorkloadStatus) =>
  clusters.filter(({ isLeaving }) => !isLeaving).sort((a, b) => compareText(a.name, b.name));

/** Each cluster gets at least one cell, for as long as there are cells. */
function placementBar({ status, marks }: Subject, width: number): Line {
  const cells = width >= WIDE ? 12 : 9;
  const targets = targetsOf(status).slice(0, cells);
  const weightOf = ({ desired }: (typeof targets)[number]) => desired || 1;
  const spare = (cells - targets.length) / sumOf(targets, weightOf);
  let counted = 0;
  return targets.map((target) => {
    const start = Math.round(counted * spare);
    counted += weightOf(target);
    return marks.of(target.name, 1 + Math.round(counted * spare) - start);
  });
}

function clustersCell({ status, marks }: Subject): Line {
  const targets = targetsOf(status);
  const named = targets.slice(0, targets.length > MAX_NAMED ? MAX_NAMED - 1 : MAX_NAMED);
  const parts = named.map(({ name, desired }, index) =>
    line(index > 0 && ', ', toned(marks.of(name).tone, name), ` ${desired}`),
  );
  return line(...parts, targets.length > named.length && `, ${targets.length - named.length} more`);
}

function stateCell({ status, quarantines }: Subject, width: number): Part {
  const [worst] = status.problems;
  const quarantine =
    width < WIDE && quarantines.length > 0 && toned('warn', `, off ${quarantines.join(',')}`);
  if (!worst) return line(stateSpan(status.state), quarantine);
  return toned(markOf(worst.state).tone, [worst.reason, worst.cluster].filter(Boolean).join(' '));
}

function rebalanceCell({ status, rebalance }: Subject): Part {
  const { binding } = status.facts;
  if (!binding || !isClaimed(binding)) return '-';
  const move = rebalance();
  if (!move) return '?';
  if (move.unschedulable) return toned('bad', 'fails');
  // Whether data would be lost takes manifests to tell, which only the command reads.
  const reason = move.refusal instanceof Refusal ? move.refusal.reason : undefined;
  const isRefused = reason !== undefined && reason !== 'DeletesData' && reason !== 'MissingClaim';
  if (isRefused && changesPlacement(move)) return toned('bad', 'refused');
  return changesPlacement(move) ? toned('warn', 'moves') : toned('muted', 'stays');
}

function quarantineCell({ quarantines }: Subject): Part {
  return quarantines.length > 0 ? toned('warn', quarantines.join(',')) : '-';
}

const COLUMNS: Column<Subject>[] = [
  {
    title: 'NAME',
    cell: ({ name }, width) => shortened(name, width >= WIDE ? 36 : Math.max(width - 61, 12)),
  },
  {
    title: 'KIND',
    cell: ({ status }, width) =>
      toned('muted', shortened(status.workload.kind, width >= WIDE ? 22 : 11)),
  },
  { title: 'PLACEMENT', cell: placementBar },
  { title: 'CLUSTERS', cell: clustersCell, minWidth: WIDE },
  { title: 'READY', cell: ({ status }) => `${status.ready}/${status.desired}` },
  { title: 'STATE', cell: stateCell },
  { title: 'REBALANCE', cell: rebalanceCell },
  { title: 'QUARANTINE', cell: quarantineCell, minWidth: WIDE },
];

const quarantinesOf = ({ facts: { binding } }: WorkloadStatus) =>
  binding ? evictionsOf(binding).map(({ cluster }) => cluster) : [];

function rowOf(
  status: WorkloadStatus,
  placements: Placements,
  diagnoses: Diagnoses,
  marks: ClusterMarks,
): Row {
  const { workload, facts, state, problems } = status;
  const { binding } = facts;
  const name = placements.watches.namespace === undefined ? describeKey(workload) : workload.name;
  const quarantines = quarantinesOf(status);
  const clusters = status.clusters.map((each) => each.name);
  const rebalance = placements.perClusterState(
    () => binding && previewRebalance(placements.observe(binding)),
  );
  const words = [workload.kind, name, state, ...problems.map(({ reason }) => reason), ...clusters];
  return {
    key: facts.id,
    text: [...words, quarantines.length > 0 ? 'quarantined' : ''].join(' '),
    clusters,
    cells: cellsOf(COLUMNS, { status, name, marks, quarantines, rebalance }),
    open(key) {
      const pages = new WorkloadPages(workload, diagnoses, placements);
      if (key === ENTER) return pages.status();
      return key === 'w' ? pages.why() : undefined;
    },
  };
}

/** For an eviction the only broken cluster, or else the only one. For a return, the only one that was left. */
function likelyCluster(action: ActionName, statuses: WorkloadStatus[]): string {
  const targets = statuses.flatMap(targetsOf);
  const broken = targets.filter(({ problems }) =>
    problems.some(({ reason }) => BROKEN.includes(reason)),
  );
  const leaving = (broken.length > 0 ? broken : targets).map(({ name }) => name);
  const [only = '', other] = new Set(
    action === 'restore' ? statuses.flatMap(quarantinesOf) : leaving,
  );
  return other === undefined ? only : '';
}

export function workloadsTab(
  placements: Placements,
  diagnoses: Diagnoses,
  marks: ClusterMarks,
): Tab {
  const rows = () => {
    const { statuses = [], context } = diagnoses.fleetStatus ?? {};
    marks.reserve(context?.clusterState?.members.keys() ?? []);
    return statuses
      .filter(isWorthListing)
      .map((status) => rowOf(status, placements, diagnoses, marks));
  };
  return {
    title: 'Workloads',
    columns: titlesOf(COLUMNS),
    rows: memoized(() => [diagnoses.fleetStatus], rows),
    notice: () => (diagnoses.fleetStatus ? undefined : (diagnoses.failure ?? 'Loading…')),
    legend(shown) {
      const names = [...new Set(shown.flatMap(({ clusters = [] }) => clusters))].sort(compareText);
      return line(...names.map((name) => line('   ', marks.of(name), ` ${name}`)));
    },
    hints: 'Enter status  w why',
    actions: {
      on: 'workloads',
      suggestCluster: (action, keys) =>
        likelyCluster(
          action,
          keys.flatMap((key) => diagnoses.get(key) ?? []),
        ),
    },
  };
}
