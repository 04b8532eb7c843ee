// `why` for many workloads: a row or an item each.
import { listed } from '../base/text.ts';
import { describeWorkloadOf, type Binding } from '../karmada/api/binding.ts';
import { describePlacement } from '../karmada/api/targets.ts';
import { changesPlacement, moveFrom, type Move } from '../moves/move.ts';
import type { Observation } from '../moves/observation.ts';
import { planRebalance } from '../rebalance/plan.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import type { ClusterVerdict } from '../scheduler/explain/reasoning.ts';
import { predict } from '../scheduler/predict.ts';
import { copiesOf, describeCopy, isDown, type NotServingReason } from '../status/copy.ts';
import { line, toned, type Part } from '../terminal/lines.ts';
import { moveItem, type MoveItem } from './move.ts';
import { describeWhereabouts, whyView } from './why.ts';

export interface WhyClusterItem {
  name: string;
  ready: boolean;
  eligible: boolean;
  selected: boolean;
  verdict: string;
  room?: number;
  limitedBy?: string;
}

export interface WhyItem extends MoveItem {
  /** Each placed copy that does not serve. */
  notServing: { cluster: string; reason: NotServingReason; message: string }[];
  /** Only for a single workload, since they would dwarf the rest. */
  clusters?: WhyClusterItem[];
}

function clusterItem(cluster: ClusterVerdict): WhyClusterItem {
  const { name, ready, eligible, selected, verdict, room, limitedBy } = cluster;
  return { name, ready, eligible, selected, verdict, room, limitedBy };
}

export function whyItems(observations: Observation[], clusterState: ClusterState): WhyItem[] {
  return observations.map((observation) => {
    const { binding } = observation;
    const notServing = copiesOf(binding, clusterState.members).flatMap((copy) =>
      copy.problem
        ? { cluster: copy.cluster, reason: copy.problem, message: describeCopy(copy) }
        : [],
    );
    const item = { ...moveItem(moveFrom(binding, predict(binding, clusterState))), notServing };
    if (observations.length > 1) return item;
    const { reasoning } = whyView(observation, clusterState);
    return { ...item, clusters: reasoning?.clusters.map(clusterItem) };
  });
}

function nowCell(binding: Binding, { members }: ClusterState): Part {
  const down = copiesOf(binding, members)
    .filter(isDown)
    .map(({ cluster }) => cluster);
  return line(
    describeWhereabouts(binding),
    down.length > 0 && toned('bad', ` (${listed(down)} down)`),
  );
}

function outcomeCell(move: Move): Part {
  const uncertainty = move.uncertainties.length > 0 ? ' (not exact)' : '';
  if (move.unschedulable) return toned('bad', `fails: ${move.unschedulable}${uncertainty}`);
  return changesPlacement(move)
    ? toned('warn', describePlacement(move.after) + uncertainty)
    : `stays${uncertainty}`;
}

export function summaryRows(observations: Observation[], clusterState: ClusterState): Part[][] {
  const header = ['WORKLOAD', 'NOW', 'NEXT', 'AFTER A REBALANCE'].map((title) =>
    toned('strong', title),
  );
  const rows = observations.map((observation) => {
    const { binding } = observation;
    return [
      describeWorkloadOf(binding),
      nowCell(binding, clusterState),
      outcomeCell(moveFrom(binding, predict(binding, clusterState))),
      outcomeCell(planRebalance(observation, { isBulk: false, isSurge: false })),
    ];
  });
  return [header, ...rows];
}
