// The steps that remove an eviction's old copy.
// While a Directly task's Work exists, Karmada updates no other Work of the binding.
import { listed } from '../../base/text.ts';
import { usersOn } from '../../karmada/api/pins.ts';
import { isTerminating } from '../../karmada/api/work.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { describeLoss, lostWithCopy } from '../../moves/data.ts';
import type { Observation } from '../../moves/observation.ts';
import { normalEvent, warningEvent, writeFrom, type Step, type Write } from '../../moves/step.ts';
import { mayHaveMemberClaims } from '../../moves/volumes.ts';
import { withProgress } from './edits.ts';
import type { Eviction } from './eviction.ts';

const LONGEST_FREEZE = 5000;
const QUICK_POLL = 500;
const SLOW_POLL = 15_000;

export const PURGING = normalEvent('Purging');

function purgeWrite({ binding, now }: Observation, cluster: string): Write {
  const next = withProgress(
    binding,
    cluster,
    { purgeStartedAt: formatTimestamp(now) },
    { purgeMode: 'Directly' },
  );
  return writeFrom(binding, next, `purging the old copy on ${cluster}`, PURGING);
}

/** Holds the old copy instead, if its data would go with it. */
export function startPurge(observation: Observation, { cluster, progress }: Eviction): Write {
  const { binding, works } = observation;
  const [loss] =
    works.has(cluster) && !progress.deleteData ? lostWithCopy(observation, cluster) : [];
  if (!loss) {
    const mayLoseClaims = !progress.deleteData && mayHaveMemberClaims(observation);
    const dependsOnClaimsIn = mayLoseClaims ? [cluster] : undefined;
    return { ...purgeWrite(observation, cluster), dependsOnClaimsIn };
  }
  const next = withProgress(binding, cluster, { purge: 'Never', heldForData: progress.purge });
  const summary = `holding the old copy until --delete-data is given, since ${describeLoss(loss)}`;
  return writeFrom(binding, next, summary, warningEvent('HeldForData'));
}

/** Karmada keeps the Work of a dependency for its users, so a Directly task would freeze it for good. */
export function awaitUsers(
  { binding }: Observation,
  { cluster, task }: Eviction,
): Step | undefined {
  const users = listed(usersOn(binding, cluster));
  if (!users) return undefined;
  if (task.purgeMode !== 'Directly') {
    return { kind: 'wait', reason: `${users} to stop needing it on ${cluster}`, isLingering: true };
  }
  const next = withProgress(binding, cluster, { purged: undefined }, { purgeMode: 'Gracefully' });
  const summary = `switching to Gracefully while ${users} needs it on ${cluster}, so that Karmada goes on updating it`;
  return writeFrom(binding, next, summary, warningEvent('PurgeDelayed'));
}

export function finishPurge(
  observation: Observation,
  { cluster, task, progress, startedAt }: Eviction,
): Step {
  const { binding, works, now } = observation;
  const work = works.get(cluster);
  if (!work) {
    const next = withProgress(binding, cluster, { purged: true }, { purgeMode: 'Directly' });
    const summary = `keeping ${cluster} in quarantine, now that the old copy is gone`;
    return writeFrom(binding, next, summary, normalEvent('Quarantined'));
  }
  if (task.purgeMode !== 'Directly' && !isTerminating(work)) {
    return purgeWrite(observation, cluster);
  }

  const since = Math.max(Date.parse(progress.purgeStartedAt ?? '') || 0, startedAt);
  const isSlow = now - since > LONGEST_FREEZE;
  const until = now + (isSlow ? SLOW_POLL : QUICK_POLL);
  const reason = `the old Work on ${cluster} to go`;
  if (progress.purge === 'Directly') {
    return { kind: 'wait', reason: `${reason}; the replacement is not sent until then`, until };
  }
  if (task.purgeMode !== 'Directly') return { kind: 'wait', reason, until, isLingering: true };
  if (!isSlow || !isTerminating(work)) {
    return { kind: 'wait', reason, until: Math.min(until, now + LONGEST_FREEZE) };
  }
  const next = withProgress(binding, cluster, {}, { purgeMode: 'Gracefully' });
  const summary = `switching to Gracefully while ${cluster} does not answer, so that Karmada goes on updating the other clusters`;
  return writeFrom(binding, next, summary, warningEvent('PurgeDelayed'));
}
