// The previews of evict, undo and release.
import { Failure } from '../../base/errors.ts';
import { describeWorkload, isPlacedOn, isWorkload, type Binding } from '../../karmada/api/binding.ts';
import { declaredDependencies, holdsData } from '../../propagation/dependencies.ts';
import { changesBetween, describePlacement, isSamePlacement } from '../../karmada/api/targets.ts';
import { emptiedClusterHazards, readinessDip, unreadyTargetHazards } from '../../moves/risks.ts';
import {
  foresee,
  moveFrom,
  NO_PREVIEW,
  NOT_A_WORKLOAD,
  type Hazard,
  type Move,
} from '../../moves/move.ts';
import { obstacleTo } from '../../moves/refusals.ts';
import { predict, type World } from '../../scheduler/predict.ts';
import { HOLDS } from '../../scheduler/explain/messages.ts';
import { listed } from '../../base/text.ts';
import { fateOfClaims, volumesOn } from './volume-claims.ts';
import { evicted, released, type Terms } from '../protocol/edits.ts';
import { evictionFrom, taskFor } from '../protocol/eviction.ts';
import { keptData } from '../protocol/pinning.ts';
import { nextStep, type Amendment } from '../protocol/next-step.ts';
import {
  forecast,
  forecastUndo,
  hasFallback,
  settled,
  termsFor,
  type Forecast,
} from './relocation.ts';
import { preservedState } from '../protocol/state-preservation.ts';
import type { Observation } from '../../moves/step.ts';

export interface EvictOptions {
  cluster: string;
  amendment: Amendment;
  isBulk: boolean;
  force: boolean;
}

// Before this, a task could not be Directly or Gracefully.
const OLDEST_RELEASE = 15;

const hazard = (key: string, message: string | false | undefined): Hazard[] =>
  message ? [{ key, message }] : [];

export function forecastEviction(
  { binding, now }: Observation,
  world: World | undefined,
  options: EvictOptions,
): Forecast {
  const { cluster, amendment } = options;
  const terms = termsFor(binding, cluster, 'ManualEviction', amendment);
  return forecast(binding, evicted(binding, cluster, terms, now), world);
}

export function stateProblem(
  binding: Binding,
  cluster: string,
  { purge }: Terms,
): string | undefined {
  const state = preservedState(binding, cluster);
  if (state instanceof Failure) return state.message;
  return state && purge !== 'Directly'
    ? 'Karmada injects preserved state only under purgeMode Directly'
    : undefined;
}

function evictionHazards(
  seen: Observation,
  move: Move,
  { cluster, amendment }: EvictOptions,
): Hazard[] {
  const { binding } = seen;
  const terms = termsFor(binding, cluster, 'ManualEviction', amendment);
  const gained = changesBetween(move.before, move.after)
    .filter(({ before }) => before === undefined)
    .map(({ name }) => name);
  return [
    ...emptiedClusterHazards(move).filter(({ key }) => key !== `vacated ${cluster}`),
    ...(terms.purge === 'Directly' ? readinessDip(move) : []),
    ...fateOfClaims(seen, cluster, amendment.deleteData),
    ...volumesOn(seen, gained),
    ...hazard(
      'preserve',
      binding.spec.preserveResourcesOnDeletion &&
        `the old copy goes on running on ${cluster}, because of preserveResourcesOnDeletion`,
    ),
    ...hazard('state', stateProblem(binding, cluster, terms)),
  ];
}

function evictionRefusal(
  seen: Observation,
  { prediction }: Forecast,
  world: World | undefined,
  options: EvictOptions,
) {
  const { binding, dependencies } = seen;
  const { cluster, amendment, force } = options;
  const refusal = (problem: string, hint: string) =>
    new Failure(`${describeWorkload(binding.spec.resource)} is not evicted: ${problem}`, { hint });
  const unread =
    declaredDependencies(binding).filter(holdsData).length > 0 && dependencies.length === 0;

  if (prediction.hold === 'dependency' || prediction.hold === 'unclaimed') {
    return obstacleTo(binding);
  }
  if (world && world.release.minor < OLDEST_RELEASE) {
    return refusal(
      `this needs Karmada v1.${OLDEST_RELEASE} or later`,
      '--karmada-version states the release',
    );
  }
  if (holdsData(binding.spec.resource) && !amendment.deleteData) {
    return refusal(
      `that deletes all that it holds on ${cluster}`,
      'to accept that, name it and add --delete-data',
    );
  }
  if (unread && !amendment.deleteData) {
    return refusal(
      'the binding of its volume claim cannot be found, so the claim cannot be kept',
      'this needs leave to list bindings; --delete-data lets the claim go',
    );
  }
  if (force) return undefined;
  if (prediction.hold) {
    return refusal(HOLDS[prediction.hold], '--force evicts it with no replacement');
  }
  if (!world) return refusal(NO_PREVIEW, '--force evicts it all the same');
  if (prediction.impasse) {
    return refusal(
      `scheduling would then fail: ${prediction.impasse.message}`,
      '`why` shows what keeps each cluster out; --force evicts it all the same',
    );
  }
  const isDirect = termsFor(binding, cluster, 'ManualEviction', amendment).purge === 'Directly';
  if (isDirect && binding.spec.preserveResourcesOnDeletion) {
    return refusal(
      'with preserveResourcesOnDeletion, Directly cannot stop the old copy',
      '--force lets both copies run',
    );
  }
  return undefined;
}

/** For a workload that is not on the cluster: its eviction is under way, is over, or never was. */
function planSequel(seen: Observation, world: World | undefined, options: EvictOptions): Move {
  const { binding, dependencies } = seen;
  const { cluster, amendment, isBulk } = options;
  const move = moveFrom(binding, foresee(binding, world));
  const eviction = evictionFrom(binding, cluster);
  const kept = keptData(dependencies, binding.metadata.name).filter(
    (claim) => claim.cluster === cluster,
  );
  const losses = amendment.deleteData ? kept.map(({ name }) => name) : [];
  move.hazards.push(...fateOfClaims(seen, cluster, true, losses));
  if (!eviction && losses.length === 0) {
    const foreign = taskFor(binding, cluster);
    const problem = foreign
      ? `is being evicted from ${cluster} by ${foreign.producer}`
      : `does not run on ${cluster}`;
    if (isBulk) return { ...move, skipped: `it ${problem}` };
    return {
      ...move,
      refusal:
        obstacleTo(binding) ?? new Failure(`${describeWorkload(binding.spec.resource)} ${problem}`),
    };
  }
  const step = nextStep(seen, cluster, {
    kind: 'evict',
    amendment,
    relocate: () => ({ next: binding, vacated: [] }),
  });
  if (step.kind === 'done' && isBulk) {
    return { ...move, skipped: `it has been evicted from ${cluster} already` };
  }
  const standstill = `its eviction from ${cluster} ${step.kind === 'done' ? 'is complete' : 'will be finished'}`;
  return {
    ...move,
    dependsOnRoom: false,
    standstill: isSamePlacement(move.before, move.after) ? standstill : undefined,
  };
}

export function planEviction(
  seen: Observation,
  world: World | undefined,
  options: EvictOptions,
): Move {
  const { binding } = seen;
  if (!isPlacedOn(binding, options.cluster)) return planSequel(seen, world, options);
  const foreseen = forecastEviction(seen, world, options);
  const { next, prediction } = foreseen;
  const move = moveFrom(binding, prediction);
  if (options.isBulk && !isWorkload(binding)) return { ...move, skipped: NOT_A_WORKLOAD };

  move.hazards.push(...evictionHazards(seen, move, options));
  if (world && !prediction.impasse && !prediction.hold) {
    const isLast = !hasFallback(settled(next, prediction), world);
    move.hazards.push(
      ...unreadyTargetHazards(move, world.members),
      ...hazard(
        'fallback',
        isLast && 'this takes its last fallback: after one more failure it has nowhere to go',
      ),
    );
  }
  return { ...move, refusal: evictionRefusal(seen, foreseen, world, options) };
}

export function planUndo(seen: Observation, cluster: string, world: World | undefined): Move {
  const { binding } = seen;
  const foreseen = forecastUndo(binding, cluster, world);
  const unchanged = moveFrom(binding, foresee(binding, world));
  const relocate = () => (foreseen instanceof Failure ? { next: binding, vacated: [] } : foreseen);
  const step = nextStep(seen, cluster, { kind: 'undo', relocate });
  if (step.kind === 'refuse') return { ...unchanged, refusal: step.failure };
  if (foreseen instanceof Failure) return { ...unchanged, refusal: foreseen };
  const move = moveFrom(binding, foreseen.prediction);
  return {
    ...move,
    hazards: [...move.hazards, ...emptiedClusterHazards(move)],
    dependsOnRoom: false,
  };
}

export function planRelease(
  seen: Observation,
  clusters: string[],
  world: World | undefined,
  force: boolean,
): Move {
  const { binding, dependencies } = seen;
  const next = clusters.reduce(released, binding);
  const move = moveFrom(binding, foresee(next, world));
  const steps = clusters.map((cluster) => nextStep(seen, cluster, { kind: 'release', force }));
  const kept = keptData(dependencies, binding.metadata.name).filter(({ cluster }) =>
    clusters.includes(cluster),
  );
  move.hazards.push(
    ...kept.flatMap(({ name, cluster }) =>
      hazard(`kept ${cluster}`, `${name} stays on ${cluster}`),
    ),
  );
  if (isSamePlacement(move.before, move.after)) {
    const fresh = world && predict(next, world, { fresh: true }).after;
    const returns = fresh?.some(({ name }) => clusters.includes(name));
    const rebalanced = returns
      ? `a rebalance would give ${describePlacement(fresh)}`
      : 'nor would a rebalance send it back';
    move.standstill = `it does not return to ${listed(clusters)} by itself${world ? `; ${rebalanced}` : ''}`;
  }
  const refusal = steps.find((step) => step.kind === 'refuse')?.failure;
  return { ...move, dependsOnRoom: false, refusal };
}
