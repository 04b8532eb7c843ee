// An operation, as an action that waves can carry out against a server.
import { reusedFor } from '../base/clock.ts';
import type { Failure, Warn } from '../base/errors.ts';
import type { Binding } from '../karmada/api/binding.ts';
import type { KarmadaVersion } from '../karmada/api/version.ts';
import type { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import type { PollOptions } from '../karmada/fleet/poll.ts';
import { listDependencies } from '../propagation/dependencies.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { carryOutSteps } from './carry-out.ts';
import { checkPlan, runOf } from './check/check.ts';
import { observationOf, type Observation } from './observation.ts';
import type { MoveOperation } from './operation.ts';
import type { Plan } from './plan.ts';
import { planAll } from './planner.ts';

/** What the run offers to one move while it is carried out. */
export interface MoveRun {
  /** A failure, unless the move as it is planned now is still as agreed. */
  objection: (current: Plan) => Failure | undefined;
  onWait: (reason: string) => void;
  onNote: (note: string) => void;
}

export interface WaveCandidate {
  confirmed: Plan;
  /** As it is now. */
  binding: Binding;
}

export interface MoveAction {
  /** Undefined when there is no preview. Members' nodes are read again only if that is asked. */
  readClusterState: (options?: { readsNodes: boolean }) => Promise<ClusterState | undefined>;
  /** Plans and checks the next wave from fresh objects. */
  plan: (candidates: WaveCandidate[], clusterState: ClusterState | undefined) => Promise<Plan[]>;
  /** Gives the binding as Karmada left it, or undefined if that is not waited for. */
  carryOut: (plan: Plan, run: MoveRun) => Promise<Binding | undefined>;
}

export interface ActionSetup {
  fleet: LiveFleet;
  poll: PollOptions;
  /** Every move that the user agreed to. */
  confirmed: readonly Plan[];
  readClusterState: MoveAction['readClusterState'];
  karmadaVersion: KarmadaVersion;
  warn: Warn;
}

// Waiting moves share one reading of the clusters for this long.
export const CLUSTERS_LIFETIME = 1000;

/** A run in one wave lists once, however many namespaces it has. */
function namespacesToList(candidates: WaveCandidate[], { confirmed }: ActionSetup) {
  const namespaces = [
    ...new Set(candidates.flatMap(({ binding }) => binding.metadata.namespace ?? [])),
  ];
  return namespaces.length > 1 && candidates.length === confirmed.length ? [undefined] : namespaces;
}

/** Plans and checks one move again, just before its write. */
export function recheck(operation: MoveOperation, plan: Plan, { confirmed }: ActionSetup) {
  const run = runOf(confirmed, operation.consent);
  return (observation: Observation) => checkPlan(operation.plan(observation, plan), run);
}

export function toMoveAction(operation: MoveOperation, setup: ActionSetup): MoveAction {
  const { fleet, poll, warn, readClusterState, karmadaVersion } = setup;
  const readRecentClusters = reusedFor(CLUSTERS_LIFETIME, fleet.clock, readClusterState);
  return {
    readClusterState,
    async plan(candidates, clusterState) {
      const index = await listDependencies(fleet, namespacesToList(candidates, setup), warn);
      const requests = candidates.map(({ binding, confirmed }) => ({
        observation: observationOf(binding, index, clusterState, fleet.serverTime()),
        confirmed,
      }));
      return planAll(
        operation,
        requests,
        { fleet, index, karmadaVersion, warn, signal: poll.signal },
        setup.confirmed,
      );
    },
    carryOut(plan, run) {
      const planAgain = recheck(operation, plan, setup);
      const objection = (observation: Observation) => run.objection(planAgain(observation));
      // A release waits for no copy, so the wave's reading of the clusters will do.
      const readClusters = plan.kind === 'release' ? undefined : readRecentClusters;
      return carryOutSteps(operation, plan, { ...run, fleet, poll, readClusters, objection, warn });
    },
  };
}
