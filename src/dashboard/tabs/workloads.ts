// The Workloads tab: a row a binding, with problems first.
import { sumOf } from '../../base/collections.ts';
import { compareText } from '../../base/text.ts';
import { isWorthShowing } from '../../failover/controller/eligibility.ts';
import { evictionsOf } from '../../failover/protocol/eviction.ts';
import { failedScheduledCondition, keyOf, type Binding } from '../../karmada/api/binding.ts';
import { CLUSTERS, RESOURCE_BINDINGS } from '../../karmada/api/resources.ts';
import { sortedTargets } from '../../karmada/api/targets.ts';
import { describeKey } from '../../kube/objects.ts';
import { changesPlacement, type Move } from '../../moves/move.ts';
import { previewRebalance } from '../../rebalance/plan.ts';
import { healthIn } from '../../status/health.ts';
import { line, toned, type Line, type Part } from '../../terminal/lines.ts';
import { HEALTH_TONES } from '../../views/failover-status.ts';
import { whyLines, whyView } from '../../views/why.ts';
import { noticeFor } from '../notices.ts';
import { memoized, type Placements } from '../placements.ts';
import { cellsOf, titlesOf, type Column, type Row, type Tab } from '../screen/tab.ts';

const BAR_WIDTH = 12;
const LONGEST_NAME = 30;
/** Neighbouring clusters differ in texture too, so that the bar needs no colour. */
const TEXTURES = '█▒▓░';
const STATES = ['Unschedulable', 'Unhealthy', 'Unknown', 'Starting', 'Healthy'] as const;
const STATE_TONES = { Unschedulable: 'bad', Starting: 'warn', ...HEALTH_TONES } as const;

const sharesOf = (binding: Binding) =>
  sortedTargets(binding.spec.clusters).map((target) => ({
    ...target,
    ...healthIn(binding, target),
  }));

type Share = ReturnType<typeof sharesOf>[number];

function stateOf(binding: Binding, shares: Share[]): (typeof STATES)[number] {
  if (failedScheduledCondition(binding)) return 'Unschedulable';
  if (shares.some(({ health }) => health === 'Unhealthy')) return 'Unhealthy';
  if (shares.length === 0 || shares.some(({ health }) => health === 'Unknown')) return 'Unknown';
  return shares.some(({ ready, replicas = 0 }) => ready < replicas) ? 'Starting' : 'Healthy';
}

function placementBar(shares: Share[]): Line {
  const total = sumOf(shares, ({ replicas }) => replicas || 1);
  let counted = 0;
  const edge = () => Math.round((counted / total) * BAR_WIDTH);
  return shares.map(({ replicas, health }, index) => {
    const start = edge();
    counted += replicas || 1;
    return toned(
      HEALTH_TONES[health],
      TEXTURES.charAt(index % TEXTURES.length).repeat(edge() - start),
    );
  });
}

/** What a row's cells are made from. */
interface Workload {
  name: string;
  kind: string;
  shares: Share[];
  state: (typeof STATES)[number];
  quarantines: string[];
  /** Undefined until the clusters are known. */
  rebalance: () => Move | undefined;
}

function nameCell({ name }: Workload): Part {
  return name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name;
}

function readyCell({ shares }: Workload): Part {
  return `${sumOf(shares, ({ ready }) => ready)}/${sumOf(shares, ({ replicas = 0 }) => replicas)}`;
}

function rebalanceCell({ rebalance }: Workload): Part {
  const move = rebalance();
  if (!move) return '?';
  if (move.unschedulable) return toned('bad', 'fails');
  return changesPlacement(move) ? toned('warn', 'moves') : toned('muted', 'stays');
}

function quarantineCell({ quarantines }: Workload): Part {
  return quarantines.length > 0 ? toned('warn', quarantines.join(',')) : '-';
}

const COLUMNS: Column<Workload>[] = [
  { title: 'NAME', cell: nameCell },
  { title: 'PLACEMENT', cell: ({ shares }) => placementBar(shares) },
  { title: 'READY', cell: readyCell },
  { title: 'HEALTH', cell: ({ state }) => toned(STATE_TONES[state], state) },
  { title: 'REBALANCE', cell: rebalanceCell },
  { title: 'QUARANTINE', cell: quarantineCell },
  { title: 'KIND', cell: ({ kind }) => toned('muted', kind) },
];

function rowOf(binding: Binding, placements: Placements): Row & { rank: number } {
  const key = keyOf(binding);
  const { resource } = binding.spec;
  const shares = sharesOf(binding);
  const state = stateOf(binding, shares);
  const quarantines = evictionsOf(binding).map(({ cluster }) => cluster);
  const name = placements.watches.namespace === undefined ? describeKey(resource) : resource.name;
  const rebalance = placements.perClusterState((clusterState) =>
    previewRebalance(binding, clusterState, placements.dependenciesOf(key)),
  );
  const page = placements.perClusterState((clusterState) =>
    whyLines(whyView(binding, clusterState, placements.dependenciesOf(key))),
  );
  const workload = { name, kind: resource.kind, shares, state, quarantines, rebalance };
  const words = [resource.kind, name, state, ...shares.map((share) => share.name)];
  return {
    key,
    text: [...words, quarantines.length > 0 ? 'quarantined' : ''].join(' '),
    cells: () => cellsOf(COLUMNS, workload),
    detail: () => page() ?? [line(noticeFor(placements.watches, CLUSTERS))],
    rank: STATES.indexOf(state) * 2 + Number(quarantines.length === 0),
  };
}

/** The only unhealthy cluster of these bindings, or else their only cluster, or else nothing. */
function likelyCluster(bindings: Binding[]): string {
  const shares = bindings.flatMap(sharesOf);
  const unhealthy = shares.filter(({ health }) => health === 'Unhealthy');
  const candidates = unhealthy.length > 0 ? unhealthy : shares;
  const [only = '', other] = new Set(candidates.map(({ name }) => name));
  return other === undefined ? only : '';
}

export function workloadsTab(placements: Placements): Tab {
  const known = new WeakMap<Binding, ReturnType<typeof rowOf>>();
  const rowFor = (binding: Binding) => {
    const row = known.get(binding) ?? rowOf(binding, placements);
    known.set(binding, row);
    return row;
  };
  return {
    title: 'Workloads',
    columns: titlesOf(COLUMNS),
    rows: memoized(
      () => [placements.bindings()],
      () =>
        placements
          .bindings()
          .filter(isWorthShowing)
          .map(rowFor)
          .sort((a, b) => a.rank - b.rank || compareText(a.key, b.key)),
    ),
    notice: () => noticeFor(placements.watches, RESOURCE_BINDINGS),
    actions: {
      on: 'workloads',
      suggestCluster: (keys) =>
        likelyCluster(keys.flatMap((key) => placements.cache.get(key) ?? [])),
    },
  };
}
