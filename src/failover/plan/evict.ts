// The preview of an eviction.
import { Failure } from '../../base/errors.ts';
import {
  describeWorkloadOf,
  isPlacedOn,
  isWorkload,
  type Binding,
} from '../../karmada/api/binding.ts';
import { changesBetween, isSamePlacement } from '../../karmada/api/targets.ts';
import { moveFrom, NOT_A_WORKLOAD, predictOrAssume, type Move } from '../../moves/move.ts';
import { evictionRefusal, refusalIfNotScheduled } from '../../moves/refusals.ts';
import {
  emptiedClusterRisks,
  readinessDip,
  riskIf,
  unreadyTargetRisks,
  type Risk,
} from '../../moves/risks.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { withEviction, type EvictionSpec } from '../protocol/edits.ts';
import { evictionFrom, taskFor } from '../protocol/eviction.ts';
import { nextStep, type EvictionOverrides } from '../protocol/next-step.ts';
import type { Observation } from '../protocol/observation.ts';
import { keptData } from '../protocol/pinning.ts';
import { preservedState } from '../protocol/state-preservation.ts';
import {
  asScheduled,
  evictionSpecFor,
  hasFallback,
  predictRelocation,
  type PredictedRelocation,
} from './relocation.ts';
import { claimRisks, volumeRisks } from './volume-claims.ts';

export interface EvictOptions {
  cluster: string;
  overrides: EvictionOverrides;
  isBulk: boolean;
  force: boolean;
}

export function predictEviction(
  { binding, now }: Observation,
  clusterState: ClusterState | undefined,
  options: EvictOptions,
): PredictedRelocation {
  const { cluster, overrides } = options;
  const evictionSpec = evictionSpecFor(binding, cluster, 'ManualEviction', overrides);
  return predictRelocation(
    binding,
    withEviction(binding, cluster, evictionSpec, now),
    clusterState,
  );
}

export function stateProblem(
  binding: Binding,
  cluster: string,
  { purge }: EvictionSpec,
): string | undefined {
  const state = preservedState(binding, cluster);
  if (state instanceof Failure) return state.message;
  return state && purge !== 'Directly'
    ? 'Karmada injects preserved state only under purgeMode Directly'
    : undefined;
}

function evictionRisks(
  observation: Observation,
  move: Move,
  { cluster, overrides }: EvictOptions,
): Risk[] {
  const { binding } = observation;
  const evictionSpec = evictionSpecFor(binding, cluster, 'ManualEviction', overrides);
  const gained = changesBetween(move.before, move.after)
    .filter(({ before }) => before === undefined)
    .map(({ name }) => name);
  return [
    ...emptiedClusterRisks(move).filter(({ key }) => key !== `vacated ${cluster}`),
    ...(evictionSpec.purge === 'Directly' ? readinessDip(move) : []),
    ...claimRisks(observation, cluster, overrides.deleteData),
    ...volumeRisks(observation, gained),
    ...riskIf(
      'preserve',
      binding.spec.preserveResourcesOnDeletion &&
        `the old copy goes on running on ${cluster}, because of preserveResourcesOnDeletion`,
    ),
    ...riskIf('state', stateProblem(binding, cluster, evictionSpec)),
  ];
}

/** For a workload that is not on the cluster: its eviction is under way, is over, or never was. */
function planResume(
  observation: Observation,
  clusterState: ClusterState | undefined,
  options: EvictOptions,
): Move {
  const { binding, dependencies } = observation;
  const { cluster, overrides, isBulk } = options;
  const move = moveFrom(binding, predictOrAssume(binding, clusterState));
  const eviction = evictionFrom(binding, cluster);
  const kept = keptData(dependencies, binding.metadata.name).filter(
    (claim) => claim.cluster === cluster,
  );
  const losses = overrides.deleteData ? kept.map(({ name }) => name) : [];
  move.risks.push(...claimRisks(observation, cluster, true, losses));
  if (!eviction && losses.length === 0) {
    const foreign = taskFor(binding, cluster);
    const problem = foreign
      ? `is being evicted from ${cluster} by ${foreign.producer}`
      : `does not run on ${cluster}`;
    if (isBulk) return { ...move, skipped: { kind: 'NothingToDo', message: `it ${problem}` } };
    return {
      ...move,
      refusal:
        refusalIfNotScheduled(binding) ?? new Failure(`${describeWorkloadOf(binding)} ${problem}`),
    };
  }
  const step = nextStep(observation, cluster, {
    kind: 'evict',
    overrides,
    relocate: () => ({ next: binding, vacated: [] }),
  });
  if (step.kind === 'done' && isBulk) {
    const message = `it has been evicted from ${cluster} already`;
    return { ...move, skipped: { kind: 'NothingToDo', message } };
  }
  const unchangedReason = `its eviction from ${cluster} ${step.kind === 'done' ? 'is complete' : 'will be finished'}`;
  return {
    ...move,
    dependsOnRoom: false,
    unchangedReason: isSamePlacement(move.before, move.after) ? unchangedReason : undefined,
  };
}

export function planEviction(
  observation: Observation,
  clusterState: ClusterState | undefined,
  options: EvictOptions,
): Move {
  const { binding } = observation;
  if (!isPlacedOn(binding, options.cluster)) return planResume(observation, clusterState, options);
  const { next, prediction } = predictEviction(observation, clusterState, options);
  const move = moveFrom(binding, prediction);
  if (options.isBulk && !isWorkload(binding)) return { ...move, skipped: NOT_A_WORKLOAD };

  move.risks.push(...evictionRisks(observation, move, options));
  if (clusterState && !prediction.failure && !prediction.skipReason) {
    const isLast = !hasFallback(asScheduled(next, prediction), clusterState);
    move.risks.push(
      ...unreadyTargetRisks(move, clusterState.members),
      ...riskIf(
        'fallback',
        isLast && 'this takes its last fallback: after one more failure it has nowhere to go',
      ),
    );
  }
  const { cluster, overrides, force } = options;
  const { purge } = evictionSpecFor(binding, cluster, 'ManualEviction', overrides);
  const facts = {
    ...observation,
    cluster,
    prediction,
    clusterState,
    purgesDirectly: purge === 'Directly',
  };
  const consent = { force, deleteData: overrides.deleteData ?? false };
  return { ...move, refusal: evictionRefusal(facts, consent) };
}
