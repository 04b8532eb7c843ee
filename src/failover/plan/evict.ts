// The plan of a new eviction, for the command and the controller alike.
import { listed } from '../../base/text.ts';
import { isPlacedOn, type Target } from '../../karmada/api/binding.ts';
import { sharesByName } from '../../karmada/api/targets.ts';
import { withHolds } from '../../moves/holds.ts';
import { copyIn, type Observation } from '../../moves/observation.ts';
import { planOf, type Plan } from '../../moves/plan.ts';
import { riskIf, type Risk } from '../../moves/risks.ts';
import { normalEvent, type WaitStep, type Write } from '../../moves/step.ts';
import { isSurging, withSurge } from '../../moves/surge/record.ts';
import { runsToCompletion } from '../../status/completion.ts';
import { describeCopy, isBroken, isDown } from '../../status/copy.ts';
import type { EvictionSpec } from '../protocol/edits.ts';
import { relocate } from '../protocol/relocate.ts';
import {
  purgeModeFor,
  stateProblem,
  unreadableState,
  type EvictionRequest,
} from './eviction-spec.ts';
import { evictedClusters, gainers, type PredictedEviction } from './predict-eviction.ts';
import { asScheduled, hasFallback } from './relocation.ts';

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

/**
 * A manual eviction from broken clusters takes over an open surge. The controller's never does,
 * since a surge's new pods are Unhealthy at first.
 */
function endsSurge(observation: Observation, { reason, clusters }: EvictionRequest): boolean {
  const isIncident = clusters.every((name) => isBroken(copyIn(observation, { name })));
  return isSurging(observation.binding) && reason === 'ManualEviction' && isIncident;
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
  const next = endsSurge(observation, predicted.request)
    ? withSurge(predicted.next, undefined)
    : predicted.next;
  const relocation = {
    ...predicted,
    next: withHolds(next, held, observation.now),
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
    ...riskIf(
      'surge',
      endsSurge(observation, request) &&
        'this ends its open surge, whose old replicas stay held until they are replaced',
    ),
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
    endsSurge: endsSurge(observation, request),
    unreadableState: evictionSpecs
      .filter(({ cluster }) => request.clusters.includes(cluster))
      .map((each) => unreadableState(binding, each))
      .find(Boolean),
  };
  return { ...plan, risks, eviction };
}
