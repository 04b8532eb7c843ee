// Karmada reserves nothing between bindings, so moves that each fit can overfill a cluster together.
import { changesBetween, growthOf } from '../karmada/api/targets.ts';
import { formatQuantity, NANOS_PER_MILLI, NANOS_PER_UNIT } from '../kube/quantity.ts';
import { resourceRequestOf, type ResourceRequest } from '../scheduler/estimate/capacity.ts';
import type { Members } from '../scheduler/members.ts';
import type { ClusterState } from '../scheduler/predict.ts';
import { isRunnable, type Move } from './move.ts';

export interface Overcommit {
  cluster: string;
  resource: string;
  /** Quantities: what the moves add on balance, and what is free. */
  added: string;
  free: string;
}

function requestWithPodSlot({ binding }: Move): ResourceRequest {
  const resourceRequest = resourceRequestOf(binding.spec.replicaRequirements?.resourceRequest);
  return [...resourceRequest.filter(([resource]) => resource !== 'pods'), ['pods', 1]];
}

function asQuantity(resource: string, amount: number): string {
  const nanos = BigInt(amount) * (resource === 'cpu' ? NANOS_PER_MILLI : NANOS_PER_UNIT);
  const isBytes = /memory|storage|hugepages/.test(resource);
  return formatQuantity({ nanos, format: isBytes ? 'binary' : 'decimal' });
}

/** For each cluster that the moves overfill, one resource that runs out. */
export function overcommitsOf(moves: readonly Move[], members: Members): Overcommit[] {
  const added = new Map([...members.keys()].map((name) => [name, new Map<string, number>()]));
  for (const move of moves.filter(({ moved }) => moved > 0)) {
    const resourceRequest = requestWithPodSlot(move);
    for (const change of changesBetween(move.before, move.after)) {
      const totals = added.get(change.name);
      const growth = growthOf(change);
      if (!totals || growth === 0) continue;
      for (const [resource, amount] of resourceRequest) {
        totals.set(resource, (totals.get(resource) ?? 0) + growth * Number(amount));
      }
    }
  }
  return [...members.values()].flatMap(({ name: cluster, capacity }) => {
    const freeOf = (resource: string) => Math.max(Number(capacity?.free.get(resource) ?? 0), 0);
    const short = [...(added.get(cluster) ?? [])].find(
      ([resource, total]) => total > freeOf(resource),
    );
    if (!capacity || !short) return [];
    const [resource, total] = short;
    return [
      {
        cluster,
        resource,
        added: asQuantity(resource, total),
        free: asQuantity(resource, freeOf(resource)),
      },
    ];
  });
}

export function describeOvercommit({ cluster, resource, added, free }: Overcommit): string {
  return `${cluster} is overfilled: the batch adds ${added} ${resource}, and ${free} is free`;
}

/** Warns each move that adds to a cluster which the batch overfills. */
export function addOvercommitRisks(
  moves: readonly Move[],
  clusterState: ClusterState | undefined,
): Move[] {
  const batch = moves.filter(isRunnable);
  const risks = new Map(
    (clusterState ? overcommitsOf(batch, clusterState.members) : []).map((overcommit) => [
      overcommit.cluster,
      { key: `overfill ${overcommit.cluster}`, message: describeOvercommit(overcommit) },
    ]),
  );
  return moves.map((move) => {
    if (risks.size === 0 || !isRunnable(move)) return move;
    const overcommitted = changesBetween(move.before, move.after)
      .map((change) => (growthOf(change) > 0 ? risks.get(change.name) : undefined))
      .filter((risk) => risk !== undefined);
    return { ...move, risks: [...move.risks, ...overcommitted] };
  });
}
