// Which clusters an eviction leaves, and where the scheduler then puts the workload.
import { isPlacedOn } from '../../karmada/api/binding.ts';
import { changesBetween, sortedTargets } from '../../karmada/api/targets.ts';
import { copyIn, type Observation } from '../../moves/observation.ts';
import { gains } from '../../moves/replacement.ts';
import { isBroken, isDown, reportFrom, type Copy } from '../../status/copy.ts';
import { withEvictions, type EvictionSpec } from '../protocol/edits.ts';
import { evictionSpecFor, purgeModeFor, type EvictionRequest } from './eviction-spec.ts';
import { predictRelocation, type PredictedRelocation } from './relocation.ts';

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
export function gainers(observation: Observation, { prediction }: PredictedEviction): Copy[] {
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
