import { simulateFailure } from '../../failover/simulate.ts';
import { isPlacedOn, isWorkload } from '../../karmada/binding.ts';
import { CLUSTERS, RESOURCE_BINDINGS } from '../../karmada/resources.ts';
import { amountOf } from '../../scheduler/capacity.ts';
import type { Member } from '../../scheduler/members.ts';
import type { World } from '../../scheduler/predict.ts';
import { line, toned, type Part } from '../../ui/lines.ts';
import type { Row, View } from '../../ui/screen/view.ts';
import { simulationLines } from '../failover/simulate.ts';
import { memoized, type Placements } from './placements.ts';

const GAUGE_WIDTH = 8;
const NEARLY_FULL = 0.9;
// A simulation of a large fleet is slow, so it does not follow every change.
const SIMULATION_LIFETIME = 10_000;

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

export function clustersView(placements: Placements): View {
  const { feeds } = placements;
  let simulated: { name: string; at: number; lines: ReturnType<Row['detail']> } | undefined;
  const simulation = (name: string, world: World, width: number) => {
    const notice = feeds.notice(RESOURCE_BINDINGS);
    if (notice !== undefined) return [line(notice)];
    if (simulated?.name !== name || Date.now() - simulated.at > SIMULATION_LIFETIME) {
      const lines = simulationLines(
        [name],
        simulateFailure(placements.bindings(), [name], world),
        width,
      );
      const scope =
        feeds.namespace === undefined
          ? []
          : [line(toned('muted', `Only namespace ${feeds.namespace} is counted.`))];
      simulated = { name, at: Date.now(), lines: [...scope, ...lines] };
    }
    return simulated.lines;
  };
  const rowOf = (member: Member, world: World): Row => {
    const { name, isReady, taints } = member;
    const readiness = isReady ? toned('good', 'Ready') : toned('bad', 'NotReady');
    const tainted = taints.map(({ key }) => key).join(',');
    const workloads = memoized(
      () => [placements.bindings()],
      () =>
        placements.bindings().filter((each) => isWorkload(each) && isPlacedOn(each, name)).length,
    );
    return {
      key: name,
      text: `${name} ${readiness.text} ${tainted}`,
      cells: () => [
        name,
        readiness,
        gauge(member, 'cpu'),
        gauge(member, 'memory'),
        String(workloads()),
        tainted ? toned('warn', tainted) : '-',
      ],
      detail: (width) => simulation(name, world, width),
    };
  };
  const rank = ({ isReady, taints }: Member) => Number(isReady) * 2 + Number(taints.length === 0);
  return {
    title: 'Clusters',
    columns: ['NAME', 'STATUS', 'CPU', 'MEMORY', 'WORKLOADS', 'TAINTS'],
    rows: memoized(
      () => [placements.world()],
      () => {
        const world = placements.world();
        return world
          ? [...world.members.values()]
              .sort((a, b) => rank(a) - rank(b))
              .map((member) => rowOf(member, world))
          : [];
      },
    ),
    notice: () => feeds.notice(CLUSTERS),
    hasActions: true,
  };
}
