// What a command gives to a run in waves: how to plan one move, and how to carry it out.
import type { Binding } from '../karmada/api/binding.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import type { Move } from './move.ts';

/** What the run offers to one move while it is carried out. */
export interface MoveRun {
  clusterState: ClusterState | undefined;
  /** Throws unless the move, planned again just before the write, is still as agreed. */
  approve: (current: Move) => void;
  onWait: (reason: string) => void;
  onNote: (note: string) => void;
}

export interface MoveAction {
  /** Undefined when there is no preview. */
  readClusterState: () => Promise<ClusterState | undefined>;
  plan: (binding: Binding, clusterState: ClusterState | undefined) => Promise<Move> | Move;
  /** Gives the binding as Karmada left it, or undefined if that is not waited for. */
  carryOut: (move: Move, moveRun: MoveRun) => Promise<Binding | undefined>;
}
