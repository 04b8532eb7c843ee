// What the flags of `evict` do to evictions that an earlier run began, which the check does not see.
import { listed } from '../../base/text.ts';
import { describeWorkloadOf, isPlacedOn } from '../../karmada/api/binding.ts';
import {
  describeLoss,
  lossesBeyondPins,
  lostWithCopy,
  shrinkingBetween,
} from '../../moves/data.ts';
import { holdsOn, isHeldOn } from '../../moves/holds.ts';
import type { Observation } from '../../moves/observation.ts';
import { Refusal } from '../../moves/refusals.ts';
import { dataRisk, type Risk } from '../../moves/risks.ts';
import { evictionsOf, type Eviction } from '../protocol/eviction.ts';
import { purgeSettings, type EvictionOverrides } from '../protocol/overrides.ts';
import { isOutweighed, isReplaced } from '../protocol/phase.ts';
import { keptClaimRisks } from './kept-claims.ts';

function unpurgedOn({ binding }: Observation, clusters: readonly string[]): Eviction[] {
  return evictionsOf(binding).filter(
    ({ cluster, progress }) => clusters.includes(cluster) && !progress.purgeStartedAt,
  );
}

/** Everything that --delete-data deletes of what earlier runs have kept. */
export function earlierDataRisks(observation: Observation, clusters: readonly string[]): Risk[] {
  const { binding } = observation;
  // The holds go by the consent of the latest eviction, which may be the one that begins now.
  const latest = evictionsOf(binding).at(-1)?.cluster;
  const liftsHolds = clusters.some(
    (each) => each === latest || isPlacedOn(binding, each) || isHeldOn(binding, each),
  );
  const unheld = liftsHolds ? shrinkingBetween(holdsOn(binding), binding.spec.clusters) : [];
  const losses = [
    ...unpurgedOn(observation, clusters).flatMap(({ cluster }) =>
      lostWithCopy(observation, cluster),
    ),
    ...lossesBeyondPins(observation, unheld),
  ];
  return [
    ...keptClaimRisks(observation, clusters, true),
    ...losses.map((loss) => dataRisk(describeLoss(loss))),
  ];
}

/** Set if the flags switch to Directly while the old copy outweighs its replacement. */
export function prematurePurge(
  observation: Observation,
  clusters: readonly string[],
  overrides: EvictionOverrides,
): { risk: Risk; refusal: Refusal } | undefined {
  const unreplaced = unpurgedOn(observation, clusters).filter(
    (eviction) =>
      eviction.progress.purge !== 'Directly' &&
      purgeSettings(observation, eviction, overrides).purge === 'Directly' &&
      !isReplaced(observation, eviction) &&
      !isOutweighed(observation, eviction),
  );
  if (unreplaced.length === 0) return undefined;
  const names = listed(unreplaced.map(({ cluster }) => cluster));
  const problem = `Directly would purge its old copy on ${names} before its replacement serves`;
  const refusal = new Refusal(
    'ReplacementNotServing',
    `${describeWorkloadOf(observation.binding)} is not evicted: ${problem}`,
    '--purge-mode Gracefully waits for the replacement; --force purges the old copy all the same',
  );
  return { risk: { key: 'drops copy', message: problem }, refusal };
}
