// The previews of evict, undo and release.
import { Failure } from '../../base/errors.ts';
import { listed } from '../../base/text.ts';
import {
  describeWorkloadOf,
  isPlacedOn,
  isWorkload,
  type Binding,
} from '../../karmada/api/binding.ts';
import { changesBetween, describePlacement, isSamePlacement } from '../../karmada/api/targets.ts';
import {
  moveFrom,
  NO_PREVIEW,
  NOT_A_WORKLOAD,
  predictOrAssume,
  type Move,
  type Risk,
} from '../../moves/move.ts';
import { obstacleTo } from '../../moves/refusals.ts';
import { emptiedClusterRisks, readinessDip, unreadyTargetRisks } from '../../moves/risks.ts';
import type { Observation } from '../../moves/step.ts';
import { declaredDependencies, holdsData } from '../../propagation/dependencies.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { SKIP_REASONS } from '../../scheduler/explain/messages.ts';
import { predict } from '../../scheduler/predict.ts';
import { withEviction, withoutEviction, type EvictionSpec } from '../protocol/edits.ts';
import { evictionFrom, taskFor } from '../protocol/eviction.ts';
import { nextStep, type EvictionOverrides } from '../protocol/next-step.ts';
import { keptData } from '../protocol/pinning.ts';
import { preservedState } from '../protocol/state-preservation.ts';
import {
  asScheduled,
  evictionSpecFor,
  hasFallback,
  predictRelocation,
  predictUndo,
  type PredictedRelocation,
} from './relocation.ts';
import { claimRisks, volumeRisks } from './volume-claims.ts';

export interface EvictOptions {
  cluster: string;
  overrides: EvictionOverrides;
  isBulk: boolean;
  force: boolean;
}

// Before this, a task could not be Directly or Gracefully.
const OLDEST_RELEASE = 15;

const risk = (key: string, message: string | false | undefined): Risk[] =>
  message ? [{ key, message }] : [];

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
    ...risk(
      'preserve',
      binding.spec.preserveResourcesOnDeletion &&
        `the old copy goes on running on ${cluster}, because of preserveResourcesOnDeletion`,
    ),
    ...risk('state', stateProblem(binding, cluster, evictionSpec)),
  ];
}

function evictionRefusal(
  observation: Observation,
  { prediction }: PredictedRelocation,
  clusterState: ClusterState | undefined,
  options: EvictOptions,
) {
  const { binding, dependencies } = observation;
  const { cluster, overrides, force } = options;
  const refusal = (problem: string, hint: string) =>
    new Failure(`${describeWorkloadOf(binding)} is not evicted: ${problem}`, { hint });
  const unread =
    declaredDependencies(binding).filter(holdsData).length > 0 && dependencies.length === 0;

  if (prediction.skipReason === 'dependency' || prediction.skipReason === 'unclaimed') {
    return obstacleTo(binding);
  }
  if (clusterState && clusterState.karmadaVersion.minor < OLDEST_RELEASE) {
    return refusal(
      `this needs Karmada v1.${OLDEST_RELEASE} or later`,
      '--karmada-version states the release',
    );
  }
  if (holdsData(binding.spec.resource) && !overrides.deleteData) {
    return refusal(
      `that deletes all that it holds on ${cluster}`,
      'to accept that, name it and add --delete-data',
    );
  }
  if (unread && !overrides.deleteData) {
    return refusal(
      'the binding of its volume claim cannot be found, so the claim cannot be kept',
      'this needs leave to list bindings; --delete-data lets the claim go',
    );
  }
  if (force) return undefined;
  if (prediction.skipReason) {
    return refusal(SKIP_REASONS[prediction.skipReason], '--force evicts it with no replacement');
  }
  if (!clusterState) return refusal(NO_PREVIEW, '--force evicts it all the same');
  if (prediction.failure) {
    return refusal(
      `scheduling would then fail: ${prediction.failure.message}`,
      '`why` shows what keeps each cluster out; --force evicts it all the same',
    );
  }
  const isDirect =
    evictionSpecFor(binding, cluster, 'ManualEviction', overrides).purge === 'Directly';
  if (isDirect && binding.spec.preserveResourcesOnDeletion) {
    return refusal(
      'with preserveResourcesOnDeletion, Directly cannot stop the old copy',
      '--force lets both copies run',
    );
  }
  return undefined;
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
    if (isBulk) return { ...move, skipped: `it ${problem}` };
    return {
      ...move,
      refusal: obstacleTo(binding) ?? new Failure(`${describeWorkloadOf(binding)} ${problem}`),
    };
  }
  const step = nextStep(observation, cluster, {
    kind: 'evict',
    overrides,
    relocate: () => ({ next: binding, vacated: [] }),
  });
  if (step.kind === 'done' && isBulk) {
    return { ...move, skipped: `it has been evicted from ${cluster} already` };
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
  const predicted = predictEviction(observation, clusterState, options);
  const { next, prediction } = predicted;
  const move = moveFrom(binding, prediction);
  if (options.isBulk && !isWorkload(binding)) return { ...move, skipped: NOT_A_WORKLOAD };

  move.risks.push(...evictionRisks(observation, move, options));
  if (clusterState && !prediction.failure && !prediction.skipReason) {
    const isLast = !hasFallback(asScheduled(next, prediction), clusterState);
    move.risks.push(
      ...unreadyTargetRisks(move, clusterState.members),
      ...risk(
        'fallback',
        isLast && 'this takes its last fallback: after one more failure it has nowhere to go',
      ),
    );
  }
  return { ...move, refusal: evictionRefusal(observation, predicted, clusterState, options) };
}

export function planUndo(
  observation: Observation,
  cluster: string,
  clusterState: ClusterState | undefined,
): Move {
  const { binding } = observation;
  const predicted = predictUndo(binding, cluster, clusterState);
  const unchanged = moveFrom(binding, predictOrAssume(binding, clusterState));
  const relocate = () =>
    predicted instanceof Failure ? { next: binding, vacated: [] } : predicted;
  const step = nextStep(observation, cluster, { kind: 'undo', relocate });
  if (step.kind === 'refuse') return { ...unchanged, refusal: step.failure };
  if (predicted instanceof Failure) return { ...unchanged, refusal: predicted };
  const move = moveFrom(binding, predicted.prediction);
  return {
    ...move,
    risks: [...move.risks, ...emptiedClusterRisks(move)],
    dependsOnRoom: false,
  };
}

export function planRelease(
  observation: Observation,
  clusters: string[],
  clusterState: ClusterState | undefined,
  force: boolean,
): Move {
  const { binding, dependencies } = observation;
  const next = clusters.reduce(withoutEviction, binding);
  const move = moveFrom(binding, predictOrAssume(next, clusterState));
  const steps = clusters.map((cluster) =>
    nextStep(observation, cluster, { kind: 'release', force }),
  );
  const kept = keptData(dependencies, binding.metadata.name).filter(({ cluster }) =>
    clusters.includes(cluster),
  );
  move.risks.push(
    ...kept.flatMap(({ name, cluster }) => risk(`kept ${cluster}`, `${name} stays on ${cluster}`)),
  );
  if (isSamePlacement(move.before, move.after)) {
    const fresh = clusterState && predict(next, clusterState, { fresh: true }).after;
    const returns = fresh?.some(({ name }) => clusters.includes(name));
    const rebalanced = returns
      ? `a rebalance would give ${describePlacement(fresh)}`
      : 'nor would a rebalance send it back';
    move.unchangedReason = `it does not return to ${listed(clusters)} by itself${clusterState ? `; ${rebalanced}` : ''}`;
  }
  const refusal = steps.find((step) => step.kind === 'refuse')?.failure;
  return { ...move, dependsOnRoom: false, refusal };
}
