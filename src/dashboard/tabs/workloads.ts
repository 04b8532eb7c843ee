import { sumOf } from '../../base/collections.ts';
import { compareText } from '../../base/text.ts';
import { evictionsOf } from '../../failover/protocol/eviction.ts';
import { isWorthShowing } from '../../failover/status.ts';
import { failedScheduledCondition, keyOf, type Binding } from '../../karmada/api/binding.ts';
import { CLUSTERS, RESOURCE_BINDINGS } from '../../karmada/api/resources.ts';
import { sortedTargets } from '../../karmada/api/targets.ts';
import { changesPlacement } from '../../moves/move.ts';
import { healthIn } from '../../status/health.ts';
import { line, toned, type Line, type Part } from '../../terminal/lines.ts';
import { HEALTH_TONES } from '../../views/failover-status.ts';
import { rebalanceOf, whyView } from '../../views/why-model.ts';
import { whyLines } from '../../views/why.ts';
import { noticeFor } from '../notices.ts';
import { memoized, type Placements } from '../placements.ts';
import type { Row, Tab } from '../screen/tab.ts';

const BAR_WIDTH = 12;
const LONGEST_NAME = 30;
/** Neighbouring clusters differ in texture too, so that the bar needs no colour. */
const TEXTURES = '█▒▓░';
const STATES = ['Unschedulable', 'Unhealthy', 'Unknown', 'Starting', 'Healthy'] as const;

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

function rowOf(binding: Binding, placements: Placements) {
  const key = keyOf(binding);
  const { kind, name, namespace } = binding.spec.resource;
  const title = `${placements.watches.namespace === undefined && namespace ? `${namespace}/` : ''}${name}`;
  const shares = sharesOf(binding);
  const state = stateOf(binding, shares);
  const quarantines = evictionsOf(binding).map(({ cluster }) => cluster);
  const outlook = memoized(
    () => [placements.clusterState()],
    (): Part => {
      const clusterState = placements.clusterState();
      const move =
        clusterState && rebalanceOf(binding, clusterState, placements.dependenciesOf(key));
      if (!move) return '?';
      if (move.unschedulable) return toned('bad', 'fails');
      return changesPlacement(move) ? toned('warn', 'moves') : toned('muted', 'stays');
    },
  );
  const tones = { Unschedulable: 'bad', Starting: 'warn', ...HEALTH_TONES } as const;
  const row: Row = {
    key,
    text: [
      kind,
      title,
      state,
      ...shares.map((share) => share.name),
      quarantines.length > 0 ? 'quarantined' : '',
    ].join(' '),
    cells: () => [
      title.length > LONGEST_NAME ? `…${title.slice(1 - LONGEST_NAME)}` : title,
      placementBar(shares),
      `${sumOf(shares, ({ ready }) => ready)}/${sumOf(shares, ({ replicas = 0 }) => replicas)}`,
      toned(tones[state], state),
      outlook(),
      quarantines.length > 0 ? toned('warn', quarantines.join(',')) : '-',
      toned('muted', kind),
    ],
    detail: memoized(
      () => [placements.clusterState()],
      () => {
        const clusterState = placements.clusterState();
        return clusterState
          ? whyLines(whyView(binding, clusterState, placements.dependenciesOf(key)))
          : [line(noticeFor(placements.watches, CLUSTERS))];
      },
    ),
  };
  return { ...row, rank: STATES.indexOf(state) * 2 + Number(quarantines.length === 0) };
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
    columns: ['NAME', 'PLACEMENT', 'READY', 'HEALTH', 'REBALANCE', 'QUARANTINE', 'KIND'],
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
    hasActions: true,
    suggestCluster(keys) {
      const shares = keys.flatMap((key) => placements.cache.get(key) ?? []).flatMap(sharesOf);
      const unhealthy = shares.filter(({ health }) => health === 'Unhealthy');
      const [only = '', other] = new Set(
        (unhealthy.length > 0 ? unhealthy : shares).map(({ name }) => name),
      );
      return other === undefined ? only : '';
    },
  };
}
