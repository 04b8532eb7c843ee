// The plan of a release.
import { listed } from '../../base/text.ts';
import { withObservedGroup } from '../../karmada/api/binding-edits.ts';
import { describeWorkloadOf, type Binding } from '../../karmada/api/binding.ts';
import { describePlacement } from '../../karmada/api/targets.ts';
import { unheldBy } from '../../moves/data.ts';
import { holdsOn, withoutHolds } from '../../moves/holds.ts';
import { changesPlacement, predictOrAssume } from '../../moves/move.ts';
import type { Observation } from '../../moves/observation.ts';
import { pinAll } from '../../moves/pinning.ts';
import { planOf, type Consent, type Plan } from '../../moves/plan.ts';
import { Refusal } from '../../moves/refusals.ts';
import { riskIf, vacatedClusters } from '../../moves/risks.ts';
import { normalEvent, writeFrom, type Write } from '../../moves/step.ts';
import { bindsData } from '../../moves/volumes.ts';
import { isUnjoined } from '../../scheduler/cluster-state.ts';
import { predict } from '../../scheduler/predict.ts';
import { withoutEviction } from '../protocol/edits.ts';
import { evictionsOf, type Eviction } from '../protocol/eviction.ts';
import { isReplaced } from '../protocol/phase.ts';
import { keptClaimRisks } from './kept-claims.ts';

/** The holds of the latest eviction go with it. */
function withoutEvictions(binding: Binding, clusters: readonly string[]): Binding {
  const next = clusters.reduce(withoutEviction, binding);
  return clusters.includes(evictionsOf(binding).at(-1)?.cluster ?? '') ? withoutHolds(next) : next;
}

/** The clusters on which a release would stop replicas that have not been replaced. */
function stillRunningOn(observation: Observation, eviction: Eviction): string[] {
  const { binding, clusterState } = observation;
  const { cluster, progress } = eviction;
  const isReplacedNow = isReplaced(observation, eviction);
  const isSpare = progress.purge !== 'Never' && isReplacedNow;
  const isGone = progress.purgeStartedAt !== undefined || isUnjoined(clusterState, cluster);
  const ownsHolds = evictionsOf(binding).at(-1)?.cluster === cluster && !isReplacedNow;
  return [
    ...(isGone || isSpare ? [] : [cluster]),
    ...(ownsHolds ? holdsOn(binding).map(({ name }) => name) : []),
  ];
}

/** Under Directly, the replacement waits for the old Work to go. A release ends that wait. */
function mayRunTwice({ clusterState }: Observation, evictions: Eviction[]): string | undefined {
  const clusters = evictions
    .filter(({ progress }) => progress.purge === 'Directly' && !progress.purged)
    .map(({ cluster }) => cluster)
    .filter((cluster) => !isUnjoined(clusterState, cluster));
  if (clusters.length === 0) return undefined;
  return `its replacement starts now, while the old copy may still run on ${listed(clusters)}`;
}

function describeStaying({ clusterState }: Observation, next: Binding, clusters: string[]): string {
  const staying = `it does not return to ${listed(clusters)} by itself`;
  if (!clusterState) return staying;
  const ways = {
    'a rebalance': next,
    '`rebalance --first-group`': withObservedGroup(next, undefined),
  };
  for (const [way, asked] of Object.entries(ways)) {
    const { after } = predict(asked, clusterState, { fresh: true });
    const returns = after.some(({ name }) => clusters.includes(name));
    if (returns) return `${staying}; ${way} would give ${describePlacement(after)}`;
  }
  return `${staying}; nor would a rebalance send it back`;
}

function stillRuns(binding: Binding, clusters: string[], evictions: Eviction[]): Refusal {
  const message = `${describeWorkloadOf(binding)} still runs on ${listed(clusters)}, and a release would delete that copy`;
  if (evictions.some(({ progress }) => progress.heldForData)) {
    const hint = '`failover evict --delete-data` purges it, and `failover undo` puts it back';
    return new Refusal('DeletesData', `${message}, with its data`, hint);
  }
  const hint =
    '`failover evict` finishes the eviction, and `failover undo` reverses it; --force deletes that copy';
  return new Refusal('ReplacementNotServing', message, hint);
}

export function planRelease(
  observation: Observation,
  evictions: Eviction[],
  { force, deleteData }: Consent,
): Plan {
  const { binding, clusterState } = observation;
  const clusters = evictions.map(({ cluster }) => cluster);
  const next = withoutEvictions(binding, clusters);
  const plan = planOf('release', observation, predictOrAssume(next, clusterState));
  const unpurged = evictions
    .filter(({ progress }) => !progress.purgeStartedAt)
    .map(({ cluster }) => cluster);
  const staysAway = (cluster: string) => !plan.after.some(({ name }) => name === cluster);
  const running = evictions.flatMap((eviction) => stillRunningOn(observation, eviction));
  const dropped = `its old copy on ${listed(running)}, which still runs, would be deleted`;
  return {
    ...plan,
    risks: [
      ...plan.risks,
      ...riskIf('drops copy', running.length > 0 && dropped),
      ...riskIf('runs twice', mayRunTwice(observation, evictions)),
      ...keptClaimRisks(observation, clusters.filter(staysAway), deleteData),
    ],
    dependsOnRoom: false,
    dropsCopiesOn: unpurged,
    unheld: unheldBy(binding, next),
    unchangedReason: changesPlacement(plan)
      ? undefined
      : describeStaying(observation, next, clusters),
    refusal: running.length > 0 && !force ? stillRuns(binding, running, evictions) : undefined,
  };
}

export function releaseWrite(plan: Plan, clusters: string[], { deleteData }: Consent): Write {
  const { observation, binding } = plan;
  const summary = `lifting the quarantine of ${listed(clusters)}`;
  return (
    pinAll(observation, deleteData ? [] : vacatedClusters(plan), bindsData) ??
    writeFrom(binding, withoutEvictions(binding, clusters), summary, normalEvent('Released'))
  );
}
