// The Workloads tab: a row a binding, with problems first.
import { sumOf } from '../../base/collections.ts';
import { compareText } from '../../base/text.ts';
import { isWorthShowing } from '../../failover/controller/eligibility.ts';
import { evictionsOf } from '../../failover/protocol/eviction.ts';
import { failedScheduledCondition, keyOf, type Binding } from '../../karmada/api/binding.ts';
import { CLUSTERS, RESOURCE_BINDINGS } from '../../karmada/api/resources.ts';
import { describeKey } from '../../kube/objects.ts';
import { changesPlacement, type Move } from '../../moves/move.ts';
import { Refusal } from '../../moves/refusals.ts';
import { previewRebalance } from '../../rebalance/plan.ts';
import { copiesOf, isBroken, isDown, type Copy, type Readiness } from '../../status/copy.ts';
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
const STATES = ['Unschedulable', 'Down', 'Unhealthy', 'Unknown', 'Starting', 'Healthy'] as const;
const STATE_TONES = {
  Unschedulable: 'bad',
  Down: 'bad',
  Starting: 'warn',
  ...HEALTH_TONES,
} as const;

function stateOf(binding: Binding, shares: Copy[]): (typeof STATES)[number] {
  if (failedScheduledCondition(binding)) return 'Unschedulable';
  if (shares.some(isDown)) return 'Down';
  if (shares.some(({ health }) => health === 'Unhealthy')) return 'Unhealthy';
  if (shares.length === 0 || shares.some(({ health }) => health === 'Unknown')) return 'Unknown';
  return shares.some(({ ready, replicas = 0 }) => ready < replicas) ? 'Starting' : 'Healthy';
}

function placementBar(shares: Copy[]): Line {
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
  shares: Copy[];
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
  // Whether data would be lost takes manifests to tell, which only the command reads.
  const reason = move.refusal instanceof Refusal ? move.refusal.reason : undefined;
  const isRefused = reason !== undefined && reason !== 'DeletesData' && reason !== 'MissingClaim';
  if (isRefused && changesPlacement(move)) return toned('bad', 'refused');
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
  const shares = copiesOf(binding, placements.clusterState()?.members);
  const state = stateOf(binding, shares);
  const quarantines = evictionsOf(binding).map(({ cluster }) => cluster);
  const name = placements.watches.namespace === undefined ? describeKey(resource) : resource.name;
  const rebalance = placements.perClusterState(() => previewRebalance(placements.observe(binding)));
  const page = placements.perClusterState((clusterState) =>
    whyLines(whyView(placements.observe(binding), clusterState)),
  );
  const workload = { name, kind: resource.kind, shares, state, quarantines, rebalance };
  const words = [resource.kind, name, state, ...shares.map((share) => share.cluster)];
  return {
    key,
    text: [...words, quarantines.length > 0 ? 'quarantined' : ''].join(' '),
    cells: () => cellsOf(COLUMNS, workload),
    detail: () => page() ?? [line(noticeFor(placements.watches, CLUSTERS))],
    rank: STATES.indexOf(state) * 2 + Number(quarantines.length === 0),
  };
}

/** The only broken cluster of these bindings, or else their only cluster, or else nothing. */
function likelyCluster(bindings: Binding[], readiness: Readiness): string {
  const shares = bindings.flatMap((binding) => copiesOf(binding, readiness));
  const broken = shares.filter(isBroken);
  const candidates = broken.length > 0 ? broken : shares;
  const [only = '', other] = new Set(candidates.map(({ cluster }) => cluster));
  return other === undefined ? only : '';
}

export function workloadsTab(placements: Placements): Tab {
  // A row holds until its binding changes, or a member dies or recovers.
  const readiness = () =>
    [...(placements.clusterState()?.members.values() ?? [])]
      .map(({ name, isReady }) => `${name}=${isReady}`)
      .join();
  const rowsByBinding = memoized(
    () => [readiness()],
    () => new WeakMap<Binding, ReturnType<typeof rowOf>>(),
  );
  const rowFor = (binding: Binding, known: ReturnType<typeof rowsByBinding>) => {
    const row = known.get(binding) ?? rowOf(binding, placements);
    known.set(binding, row);
    return row;
  };
  return {
    title: 'Workloads',
    columns: titlesOf(COLUMNS),
    rows: memoized(
      () => [placements.bindings(), rowsByBinding()],
      () => {
        const known = rowsByBinding();
        const rows = placements
          .bindings()
          .filter(isWorthShowing)
          .map((binding) => rowFor(binding, known));
        return rows.sort((a, b) => a.rank - b.rank || compareText(a.key, b.key));
      },
    ),
    notice: () => noticeFor(placements.watches, RESOURCE_BINDINGS),
    actions: {
      on: 'workloads',
      suggestCluster: (keys) =>
        likelyCluster(
          keys.flatMap((key) => placements.cache.get(key) ?? []),
          placements.clusterState()?.members,
        ),
    },
  };
}
