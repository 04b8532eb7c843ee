// `why` for many workloads: a row or an item each.
import { listed } from '../base/text.ts';
import type { WorkloadStatus } from '../diagnosis/diagnose.ts';
import type { State } from '../diagnosis/problem.ts';
import { describeWorkload, describeWorkloadOf, type Binding } from '../karmada/api/binding.ts';
import { describePlacement } from '../karmada/api/targets.ts';
import { changesPlacement, moveFrom, predictOrAssume, type Move } from '../moves/move.ts';
import type { Observation } from '../moves/observation.ts';
import { planRebalance } from '../rebalance/plan.ts';
import type { ClusterVerdict } from '../scheduler/explain/reasoning.ts';
import { predict } from '../scheduler/predict.ts';
import { copiesOf, describeCopy, isDown, type NotServingReason } from '../status/copy.ts';
import { line, toned, type Part } from '../terminal/lines.ts';
import { moveItem, type MoveItem } from './move.ts';
import { problemItem, type ProblemItem } from './status/items.ts';
import { headlineOf, markOf, stateSpan } from './status/verdict.ts';
import { describeWhereabouts, whyView } from './why.ts';

type StatusOf = (binding: Binding) => WorkloadStatus | undefined;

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
  /** As in `status`. */
  state?: State;
  problems: ProblemItem[];
  /** Only for a single workload, since they would dwarf the rest. */
  clusters?: WhyClusterItem[];
}

function clusterItem(cluster: ClusterVerdict): WhyClusterItem {
  const { name, ready, eligible, selected, verdict, room, limitedBy } = cluster;
  return { name, ready, eligible, selected, verdict, room, limitedBy };
}

/** `statusOf` gives the diagnosis of a binding's template. */
export function whyItems(observations: Observation[], statusOf: StatusOf): WhyItem[] {
  return observations.map((observation) => {
    const { binding, clusterState } = observation;
    const notServing = copiesOf(binding, clusterState?.members).flatMap((copy) =>
      copy.problem
        ? { cluster: copy.cluster, reason: copy.problem, message: describeCopy(copy) }
        : [],
    );
    const status = statusOf(binding);
    const diagnosis = { state: status?.state, problems: status?.problems.map(problemItem) ?? [] };
    const item = {
      ...moveItem(moveFrom(binding, predictOrAssume(binding, clusterState))),
      notServing,
      ...diagnosis,
    };
    if (observations.length > 1) return item;
    return { ...item, clusters: whyView(observation).reasoning?.clusters.map(clusterItem) };
  });
}

function nowCell({ binding, clusterState }: Observation): Part {
  const down = copiesOf(binding, clusterState?.members)
    .filter(isDown)
    .map(({ cluster }) => cluster);
  return line(
    describeWhereabouts(binding),
    down.length > 0 && toned('bad', ` (${listed(down)} down)`),
  );
}

function stateCell(status: WorkloadStatus | undefined): Part {
  const [worst] = status?.problems ?? [];
  return worst
    ? toned(markOf(worst.state).tone, headlineOf(worst))
    : status && stateSpan(status.state);
}

function outcomeCell(move: Move): Part {
  const uncertainty = move.uncertainties.length > 0 ? ' (not exact)' : '';
  if (move.unschedulable) return toned('bad', `fails: ${move.unschedulable}${uncertainty}`);
  return changesPlacement(move)
    ? toned('warn', describePlacement(move.after) + uncertainty)
    : `stays${uncertainty}`;
}

/** Templates without a binding come first. */
export function summaryRows(
  observations: Observation[],
  statusOf: StatusOf,
  unbound: WorkloadStatus[],
): Part[][] {
  const header = ['WORKLOAD', 'NOW', 'NEXT', 'AFTER A REBALANCE', 'STATE'].map((title) =>
    toned('strong', title),
  );
  const rows = observations.map((observation) => {
    const { binding, clusterState } = observation;
    const rebalance = () => planRebalance(observation, { isBulk: false, isSurge: false });
    return [
      describeWorkloadOf(binding),
      nowCell(observation),
      clusterState ? outcomeCell(moveFrom(binding, predict(binding, clusterState))) : '?',
      clusterState ? outcomeCell(rebalance()) : '?',
      stateCell(statusOf(binding)),
    ];
  });
  const others = unbound.map((status) => [
    describeWorkload(status.workload),
    'nowhere',
    '-',
    '-',
    stateCell(status),
  ]);
  return [header, ...others, ...rows];
}
