// The Clusters tab: a row a member. Its page simulates the loss of that member.
import type { Simulation } from '../../failover/plan/simulate.ts';
import { isPlacedOn, isWorkload } from '../../karmada/api/binding.ts';
import { CLUSTERS, RESOURCE_BINDINGS } from '../../karmada/api/resources.ts';
import { amountOf } from '../../scheduler/estimate/capacity.ts';
import type { Member } from '../../scheduler/members.ts';
import { type Span, line, toned, type Line, type Part } from '../../terminal/lines.ts';
import { simulationLines } from '../../views/failover-simulation.ts';
import { BackgroundSimulation } from '../background-simulation.ts';
import type { ClusterMarks } from '../cluster-marks.ts';
import { noticeFor } from '../notices.ts';
import { memoized, type Placements } from '../placements.ts';
import { cellsOf, pageOf, titlesOf, type Column, type Row, type Tab } from '../screen/tab.ts';

const GAUGE_WIDTH = 8;
const NEARLY_FULL = 0.9;

function gauge({ cluster }: Member, resource: string): Part {
  const { allocated, allocatable } = cluster.status?.resourceSummary ?? {};
  const total = Number(amountOf(resource, allocatable?.[resource]));
  if (total === 0) return '-';
  const used = Number(amountOf(resource, allocated?.[resource])) / total;
  const cells = Math.min(Math.round(used * GAUGE_WIDTH), GAUGE_WIDTH);
  return line(
    toned(used >= NEARLY_FULL ? 'bad' : 'accent', '█'.repeat(cells)),
    toned('muted', '░'.repeat(GAUGE_WIDTH - cells)),
    ` ${Math.round(used * 100)}%`,
  );
}

interface ClusterRow {
  member: Member;
  mark: Span;
  countWorkloads: () => number;
}

const readinessOf = ({ isReady }: Member) =>
  isReady ? toned('good', 'Ready') : toned('bad', 'NotReady');
/** Without Karmada's own prefix they fit 80 columns. */
const taintsOf = ({ taints }: Member) =>
  taints.map(({ key }) => key.replace('cluster.karmada.io/', '')).join(',');

const COLUMNS: Column<ClusterRow>[] = [
  { title: 'NAME', cell: ({ member }) => member.name },
  { title: 'MARK', cell: ({ mark }) => mark },
  { title: 'STATUS', cell: ({ member }) => readinessOf(member) },
  { title: 'CPU', cell: ({ member }) => gauge(member, 'cpu') },
  { title: 'MEMORY', cell: ({ member }) => gauge(member, 'memory') },
  { title: 'WORKLOADS', cell: ({ countWorkloads }) => String(countWorkloads()) },
  {
    title: 'TAINTS',
    cell: ({ member }) => (taintsOf(member) ? toned('warn', taintsOf(member)) : '-'),
  },
];

export function clustersTab(placements: Placements, marks: ClusterMarks): Tab {
  const { watches } = placements;
  const background = new BackgroundSimulation(watches.fleet.clock, watches.signal);
  const scope =
    watches.namespace === undefined
      ? []
      : [line(toned('muted', `Only namespace ${watches.namespace} is counted.`))];
  let drawn: { result: Simulation; width: number; lines: Line[] } | undefined;
  const simulation = (name: string, width: number) => {
    const clusterState = placements.clusterState();
    const notice = noticeFor(watches, RESOURCE_BINDINGS);
    const result =
      notice === undefined && clusterState
        ? background.ifFails(
            name,
            placements.bindings(),
            (each) => placements.observe(each),
            clusterState,
          )
        : undefined;
    if (!result || result instanceof Error) {
      return [line(notice ?? result?.message ?? 'Simulating…')];
    }
    if (drawn?.result !== result || drawn.width !== width) {
      drawn = { result, width, lines: [...scope, ...simulationLines([name], result, width)] };
    }
    return drawn.lines;
  };
  const rowOf = (member: Member): Row => {
    const { name } = member;
    const countWorkloads = memoized(
      () => [placements.bindings()],
      () =>
        placements.bindings().filter((each) => isWorkload(each) && isPlacedOn(each, name)).length,
    );
    return {
      key: name,
      text: `${name} ${readinessOf(member).text} ${taintsOf(member)}`,
      cells: cellsOf(COLUMNS, { member, mark: marks.of(name), countWorkloads }),
      open: (key) => (key === 'f' ? pageOf((width) => simulation(name, width)) : undefined),
    };
  };
  const rank = ({ isReady, taints }: Member) => Number(isReady) * 2 + Number(taints.length === 0);
  const rows = placements.perClusterState((clusterState) =>
    [...clusterState.members.values()]
      .sort((a, b) => rank(a) - rank(b))
      .map((member) => rowOf(member)),
  );
  return {
    title: 'Clusters',
    columns: titlesOf(COLUMNS),
    rows: () => rows() ?? [],
    notice: () => noticeFor(watches, CLUSTERS),
    hints: 'Enter workloads  f if it fails',
    actions: { on: 'clusters' },
  };
}
