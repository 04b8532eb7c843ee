// What would happen if some clusters failed, and everything on them were evicted.
import { describeWorkloadOf, isPlacedOn, isWorkload } from '../../karmada/api/binding.ts';
import { changesBetween } from '../../karmada/api/targets.ts';
import { checkPlan, runOf, SAFETY_RULES } from '../../moves/check/check.ts';
import { arrivalRisks, keepsDataRule } from '../../moves/check/keeps-data.ts';
import { keptCopyRisks } from '../../moves/check/no-dip.ts';
import { nodeShortageOf } from '../../moves/check/node-room.ts';
import { holdsOn } from '../../moves/holds.ts';
import type { Move } from '../../moves/move.ts';
import type { Observation } from '../../moves/observation.ts';
import { addOvercommitRisks, overcommitsOf, type Overcommit } from '../../moves/overcommit.ts';
import { keptData } from '../../moves/pinning.ts';
import { NO_CONSENT, planOf, type Plan } from '../../moves/plan.ts';
import { distinctRisks, riskIf, type Risk } from '../../moves/risks.ts';
import { volumesOf } from '../../moves/volumes.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { predict } from '../../scheduler/predict.ts';
import { isBroken } from '../../status/copy.ts';
import { evictionsOf } from '../protocol/eviction.ts';
import { purgeModeFor, unreadableState } from './eviction-spec.ts';
import { asIfEvicted, asScheduled, hasFallback } from './relocation.ts';

export interface SimulatedMove {
  move: Move;
  /** Some or all of its replicas have nowhere to go. */
  isStranded: boolean;
  /** Set if that is for want of a node. */
  staysPending: boolean;
  /** It survives this failure, and would not survive another. */
  hasNoFallback: boolean;
}

export interface Simulation {
  /** What must move, and what stays but loses an old copy, a kept claim or its last fallback. */
  simulatedMoves: SimulatedMove[];
  overcommits: Overcommit[];
}

/** The clusters are still there, and no longer Ready. */
function asIfDown(clusterState: ClusterState, failed: readonly string[]): ClusterState {
  const members = [...clusterState.members].map(
    ([name, member]) =>
      [name, failed.includes(name) ? { ...member, isReady: false } : member] as const,
  );
  return { ...clusterState, members: new Map(members) };
}

/** What the failure takes with it, though it is not placed there. */
function lostRemains(observation: Observation, failed: readonly string[]): Risk[] {
  const evictions = evictionsOf(observation.binding).filter(({ cluster }) =>
    failed.includes(cluster),
  );
  const claims = keptData(observation).filter(({ cluster }) => failed.includes(cluster));
  const held = holdsOn(observation.binding).filter(({ name }) => failed.includes(name));
  const messages = [
    ...evictions
      .filter(({ progress }) => !progress.purgeStartedAt)
      .map(({ cluster }) => `its old copy on ${cluster} is lost`),
    ...held.map(({ name }) => `the old replicas that are held on ${name} are lost`),
    ...evictions.flatMap(({ cluster, progress }) =>
      (progress.leftClaims ?? []).map((claim) => `${claim}, which is left on ${cluster}, is lost`),
    ),
    ...claims.map(
      ({ claim, cluster }) => `${describeWorkloadOf(claim)}, which is kept on ${cluster}, is lost`,
    ),
  ];
  return messages.map((message) => ({ key: 'lost', message }));
}

function lacksNodes(plan: Plan): boolean {
  if (!plan.observation.clusterState?.checksNodes) return false;
  return [plan.after, ...(plan.alternatives ?? [])]
    .flatMap((after) => changesBetween(plan.before, after))
    .some((change) => nodeShortageOf(plan, change)?.fits !== undefined);
}

// No pin and no hold can keep the data on a cluster that is lost.
const RULES = SAFETY_RULES.filter((rule) => rule !== keepsDataRule);

function lostVolumes(observation: Observation, cluster: string): Risk[] {
  return volumesOf(observation, cluster).map(({ name }) => ({
    key: 'lost',
    message: `${name} on ${cluster} is lost`,
  }));
}

function lostState({ binding }: Observation, cluster: string): Risk[] {
  const problem = unreadableState(binding, { cluster, purge: purgeModeFor(binding, {}) });
  return riskIf('state', problem && `\`failover evict\` would need --force: ${problem}`);
}

/** Takes workloads a few at a time, so that a screen can stay responsive meanwhile. */
export class Simulator {
  private readonly failed: readonly string[];
  private readonly clusterState: ClusterState;
  private readonly withFailure: ClusterState;
  private readonly survivors: ClusterState;
  private readonly simulatedMoves: SimulatedMove[] = [];

  constructor(failed: readonly string[], clusterState: ClusterState) {
    this.failed = failed;
    this.clusterState = clusterState;
    this.withFailure = asIfDown(clusterState, failed);
    this.survivors = {
      ...clusterState,
      members: new Map([...clusterState.members].filter(([name]) => !failed.includes(name))),
    };
  }

  add(observations: readonly Observation[]): this {
    this.simulatedMoves.push(...observations.flatMap((each) => this.simulate(each) ?? []));
    return this;
  }

  private simulate(observation: Observation): SimulatedMove | undefined {
    const { failed, clusterState, survivors } = this;
    const { binding } = observation;
    const lost = failed.filter((cluster) => isPlacedOn(binding, cluster));
    const remains = lostRemains(observation, failed);
    const isTouched = lost.length > 0 || remains.length > 0;
    if (!isTouched && !isWorkload(binding)) return undefined;

    const next = asIfEvicted(binding, lost);
    const prediction = predict(next, survivors);
    const plan = planOf('evict', { ...observation, clusterState: this.withFailure }, prediction);
    const isUnplaced = prediction.failure !== undefined || prediction.after.length === 0;
    const staysPending = lacksNodes(plan);
    const isStranded = lost.length > 0 && (isUnplaced || staysPending);
    const hasNoFallback = !isStranded && !hasFallback(asScheduled(next, prediction), survivors);
    if (!isTouched && !(hasNoFallback && hasFallback(binding, clusterState))) return undefined;

    const isDirect = purgeModeFor(binding, {}) === 'Directly';
    const evicting = { ...plan, eviction: { clusters: lost, named: lost, isDirect } };
    const risks = [
      ...(lost.length > 0 ? checkPlan(evicting, runOf([], NO_CONSENT), RULES).risks : plan.risks),
      ...lost.flatMap((cluster) => lostVolumes(observation, cluster)),
      ...lost.flatMap((cluster) => lostState(observation, cluster)),
      ...remains,
      ...(lost.length > 0 ? arrivalRisks(plan) : []),
      ...(isTouched ? keptCopyRisks(plan, isBroken) : []),
    ];
    return {
      move: { ...plan, risks: distinctRisks(risks) },
      isStranded,
      staysPending,
      hasNoFallback,
    };
  }

  result(): Simulation {
    const { simulatedMoves, survivors } = this;
    const moves = addOvercommitRisks(
      simulatedMoves.map(({ move }) => move),
      survivors,
    );
    return {
      simulatedMoves: simulatedMoves.map((simulated, index) => ({
        ...simulated,
        move: moves[index] ?? simulated.move,
      })),
      overcommits: overcommitsOf(moves, survivors.members),
    };
  }
}
