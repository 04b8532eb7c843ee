// `why` for many workloads: a row or an item each.
import { describeWorkloadOf, type Binding } from '../karmada/api/binding.ts';
import { describePlacement } from '../karmada/api/targets.ts';
import { changesPlacement, moveFrom, type Move } from '../moves/move.ts';
import type { Dependencies } from '../propagation/dependencies.ts';
import { previewRebalance } from '../rebalance/plan.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import type { ClusterVerdict } from '../scheduler/explain/reasoning.ts';
import { predict } from '../scheduler/predict.ts';
import { toned, type Part } from '../terminal/lines.ts';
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
  /** Only for a single workload, since they would dwarf the rest. */
  clusters?: WhyClusterItem[];
}

function clusterItem(cluster: ClusterVerdict): WhyClusterItem {
  const { name, ready, eligible, selected, verdict, room, limitedBy } = cluster;
  return { name, ready, eligible, selected, verdict, room, limitedBy };
}

export function whyItems(
  bindings: Binding[],
  clusterState: ClusterState,
  dependencies: Dependencies,
): WhyItem[] {
  return bindings.map((binding) => {
    const item = moveItem(moveFrom(binding, predict(binding, clusterState)));
    if (bindings.length > 1) return item;
    const { reasoning } = whyView(binding, clusterState, dependencies);
    return { ...item, clusters: reasoning?.clusters.map(clusterItem) };
  });
}

function outcomeCell(move: Move): Part {
  const uncertainty = move.uncertainties.length > 0 ? ' (not exact)' : '';
  if (move.unschedulable) return toned('bad', `fails: ${move.unschedulable}${uncertainty}`);
  return changesPlacement(move)
    ? toned('warn', describePlacement(move.after) + uncertainty)
    : `stays${uncertainty}`;
}

export function summaryRows(
  bindings: Binding[],
  clusterState: ClusterState,
  dependencies: Dependencies,
): Part[][] {
  const header = ['WORKLOAD', 'NOW', 'NEXT', 'AFTER A REBALANCE'].map((title) =>
    toned('strong', title),
  );
  const rows = bindings.map((binding) => [
    describeWorkloadOf(binding),
    describeWhereabouts(binding),
    outcomeCell(moveFrom(binding, predict(binding, clusterState))),
    outcomeCell(previewRebalance(binding, clusterState, dependencies)),
  ]);
  return [header, ...rows];
}
