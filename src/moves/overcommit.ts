// Karmada reserves nothing between bindings, so moves that each fit can overcommit a cluster together.
import { forEachChange } from '../karmada/api/targets.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import {
  addReplicas,
  replicaCostOf,
  shortageOf,
  type AddedResources,
  type Shortage,
} from '../scheduler/estimate/shortage.ts';
import type { Members } from '../scheduler/members.ts';
import { isRunnable, type Move } from './move.ts';
import type { Risk } from './risks.ts';

export interface Overcommit extends Shortage {
  cluster: string;
}

function loadsByCluster(moves: readonly Move[]): Map<string, AddedResources> {
  const loads = new Map<string, AddedResources>();
  for (const move of moves.filter(({ moved }) => moved > 0)) {
    const cost = replicaCostOf(move.binding);
    forEachChange(move.before, move.after, (name, before = 0, after = 0) => {
      if (after === before) return;
      let load = loads.get(name);
      if (!load) loads.set(name, (load = new Map<string, number>()));
      addReplicas(load, cost, after - before);
    });
  }
  return loads;
}

/** For each cluster that the moves overcommit, one resource that runs out. */
export function overcommitsOf(moves: readonly Move[], members: Members): Overcommit[] {
  const loads = loadsByCluster(moves);
  return [...members.values()].flatMap(({ name: cluster, capacity }) => {
    const load = loads.get(cluster);
    const shortage = load && capacity && shortageOf(capacity, load);
    return shortage ? [{ cluster, ...shortage }] : [];
  });
}

export function describeOvercommit(
  { cluster, resource, added, free }: Overcommit,
  cause = 'batch',
): string {
  return `${cluster} is overfilled: the ${cause} adds ${added} ${resource}, and ${free} is free`;
}

export const isOvercommitRisk = ({ key }: Risk) => key.startsWith('overcommit ');

/** Warns each move that adds to a cluster which the moves overcommit together. */
export function addOvercommitRisks<M extends Move>(
  moves: readonly M[],
  clusterState: ClusterState | undefined,
): M[] {
  const overcommits = clusterState
    ? overcommitsOf(moves.filter(isRunnable), clusterState.members)
    : [];
  if (overcommits.length === 0) return [...moves];
  const risks = new Map(
    overcommits.map((each) => [
      each.cluster,
      { key: `overcommit ${each.cluster}`, message: describeOvercommit(each) },
    ]),
  );
  return moves.map((move) => {
    if (!isRunnable(move)) return move;
    const added: Risk[] = [];
    forEachChange(move.before, move.after, (name, before = 0, after = 0) => {
      const risk = after > before && risks.get(name);
      if (risk) added.push(risk);
    });
    return added.length > 0 ? { ...move, risks: move.risks.concat(added) } : move;
  });
}
