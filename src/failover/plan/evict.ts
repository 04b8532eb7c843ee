// The plan of a new eviction, for the command and the controller alike.
import { listed } from '../../base/text.ts';
import { isPlacedOn, type Target } from '../../karmada/api/binding.ts';
import { changesBetween, sharesByName, sortedTargets } from '../../karmada/api/targets.ts';
import { withHolds } from '../../moves/holds.ts';
import { copyIn, type Observation } from '../../moves/observation.ts';
import { planOf, type Plan } from '../../moves/plan.ts';
import { gains } from '../../moves/replacement.ts';
import { riskIf, type Risk } from '../../moves/risks.ts';
import { normalEvent, type WaitStep, type Write } from '../../moves/step.ts';
import { runsToCompletion } from '../../status/completion.ts';
import { describeCopy, isBroken, isDown, reportFrom, type Copy } from '../../status/copy.ts';
import { withEvictions, type EvictionSpec } from '../protocol/edits.ts';
import { relocate } from '../protocol/relocate.ts';
import {
  evictionSpecFor,
  purgeModeFor,
  stateProblem,
  type EvictionRequest,
} from './eviction-spec.ts';
import {
  asScheduled,
  hasFallback,
  predictRelocation,
  type PredictedRelocation,
} from './relocation.ts';

export interface PredictedEviction extends PredictedRelocation {
  request: EvictionRequest;
  /** For the clusters that were asked for, and for the broken ones that go with them. */
  evictionSpecs: EvictionSpec[];
}

function predictLeaving(
  observation: Observation,
  request: EvictionRequest,
  clusters: string[],
): PredictedEviction {
  const evictionSpecs = clusters.map((cluster) => evictionSpecFor(observation, cluster, request));
  const next = withEvictions(observation.binding, evictionSpecs, observation.now);
  return { ...predictRelocation(observation, next), request, evictionSpecs };
}

/** The copies that would gain replicas. */
function gainers(observation: Observation, { prediction }: PredictedEviction): Copy[] {
  const changes = changesBetween(
    sortedTargets(observation.binding.spec.clusters),
    prediction.after,
  );
  return changes.filter(gains).map(({ name }) => copyIn(observation, { name }));
}

function brokenGainers(observation: Observation, predicted: PredictedEviction): string[] {
  const all = gainers(observation, predicted);
  const broken = all.filter(isBroken);
  const { binding } = observation;
  const { isDrain, overrides } = predicted.request;
  // Which members to drain is the operator's choice, unless nothing else would gain.
  const isLeftToOperator = isDrain && broken.length < all.length;
  // A Work that cannot be deleted would keep a Directly replacement from being sent at all.
  const wouldFreeze = (cluster: string) =>
    purgeModeFor(binding, overrides) === 'Directly' && isPlacedOn(binding, cluster);
  const isSpared = (copy: Copy) => isDown(copy) && (isLeftToOperator || wouldFreeze(copy.cluster));
  return broken.filter((copy) => !isSpared(copy)).map(({ cluster }) => cluster);
}

/**
 * The scheduler does not ask whether a cluster works. So in an incident the eviction takes in every
 * broken cluster that would gain, as long as the workload can still be scheduled.
 */
export function predictEviction(
  observation: Observation,
  request: EvictionRequest,
): PredictedEviction {
  const { binding } = observation;
  const isKnownBroken = (name: string) =>
    reportFrom(binding, name) !== undefined && isBroken(copyIn(observation, { name }));
  let predicted = predictLeaving(observation, request, request.clusters);
  if (!request.clusters.every(isKnownBroken)) return predicted;
  for (;;) {
    const more = brokenGainers(observation, predicted);
    if (more.length === 0) return predicted;
    // Preserved state is read from the last task.
    const wider = predictLeaving(observation, request, [...more, ...evictedClusters(predicted)]);
    if (wider.prediction.failure) return predicted;
    predicted = wider;
  }
}

export const evictedClusters = ({ evictionSpecs }: PredictedEviction) =>
  evictionSpecs.map(({ cluster }) => cluster);

/** The scheduler may divide everything afresh, which takes replicas from clusters that are not evicted. */
function copiesToHold(
  observation: Observation,
  { next, prediction, evictionSpecs }: PredictedEviction,
): Target[] {
  const { binding } = observation;
  const isDirect = evictionSpecs.some(({ purge }) => purge === 'Directly');
  if (isDirect || runsToCompletion(binding)) return [];
  const shares = sharesByName(prediction.after);
  const mayShrink = ({ name, replicas = 0 }: Target) =>
    prediction.uncertainties.length > 0 || (shares.get(name) ?? -1) < replicas;
  return (next.spec.clusters ?? []).filter(
    (target) => mayShrink(target) && copyIn(observation, target).ready > 0,
  );
}

export function startEviction(
  observation: Observation,
  predicted: PredictedEviction,
): Write | WaitStep {
  const clusters = evictedClusters(predicted);
  const held = copiesToHold(observation, predicted);
  const heldAndLeft = held
    .map(({ name }) => name)
    .filter((name) => predicted.keepsDataOn.includes(name));
  const placed = clusters.filter((cluster) => isPlacedOn(observation.binding, cluster));
  const relocation = {
    ...predicted,
    next: withHolds(predicted.next, held, observation.now),
    keepsCopiesOn: [...placed, ...heldAndLeft],
  };
  return relocate(
    observation,
    relocation,
    `evicting from ${listed(clusters.toSorted())}`,
    normalEvent('Evicted'),
  );
}

function risksOn(
  observation: Observation,
  evictionSpec: EvictionSpec,
  request: EvictionRequest,
): Risk[] {
  const { binding } = observation;
  const { cluster, purge } = evictionSpec;
  const copy = copyIn(observation, { name: cluster });
  const alsoEvicted = `${cluster} is quarantined too, or it would gain replicas, though ${describeCopy(copy)}`;
  const preserved = `the old copy goes on running on ${cluster}, because of preserveResourcesOnDeletion`;
  const blocked = `${describeCopy(copy)}, and under Directly the replacement is not sent until it answers`;
  if (!request.clusters.includes(cluster)) return riskIf(`evicted ${cluster}`, alsoEvicted);
  return [
    ...riskIf('preserve', binding.spec.preserveResourcesOnDeletion && preserved),
    ...riskIf('blocked', purge === 'Directly' && copy.problem === 'ClusterNotReady' && blocked),
    ...riskIf('state', stateProblem(binding, evictionSpec)),
  ];
}

export function planEviction(observation: Observation, predicted: PredictedEviction): Plan {
  const { binding, clusterState } = observation;
  const { next, prediction, evictionSpecs, request } = predicted;
  const plan = planOf('evict', observation, prediction);
  const isScheduled = !prediction.failure && !prediction.skipReason;
  const isLast =
    clusterState && isScheduled && !hasFallback(asScheduled(next, prediction), clusterState);
  const down = request.isDrain ? gainers(observation, predicted).filter(isDown) : [];
  const unnamed = listed(down.map(({ cluster }) => cluster));
  const risks = [
    ...plan.risks,
    ...riskIf('unnamed', unnamed && `to keep its replicas off ${unnamed}, add that to --cluster`),
    ...evictionSpecs.flatMap((each) => risksOn(observation, each, request)),
    ...riskIf(
      'fallback',
      isLast && 'this takes its last fallback: after one more failure it has nowhere to go',
    ),
  ];
  const isDirect = purgeModeFor(binding, request.overrides) === 'Directly';
  const isHeld = evictionSpecs.every(({ purge }) => purge === 'Never');
  const eviction = {
    clusters: evictedClusters(predicted),
    named: request.clusters,
    isDirect,
    isHeld,
  };
  return { ...plan, risks, eviction };
}
