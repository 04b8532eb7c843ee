// When the controller restores a workload to a cluster that has recovered, and settles open moves.
import { readinessChangedAt } from '../../karmada/api/cluster.ts';
import { describeClearedHolds } from '../../moves/holds.ts';
import type { Observation } from '../../moves/observation.ts';
import { NO_CONSENT, type Consent } from '../../moves/plan.ts';
import { DONE } from '../../moves/step.ts';
import { advanceSurge } from '../../moves/surge/advance.ts';
import { clustersOfSurge, deadlineOf, surgeOf } from '../../moves/surge/record.ts';
import { startSurge } from '../../moves/surge/start.ts';
import { planRestore, restoreStart } from '../plan/restore.ts';
import { evictionsOf, type Eviction } from '../protocol/eviction.ts';
import { decisionOf, ifAllowed, type DecideOptions, type FailoverDecision } from './decision.ts';
import { isPaused } from './eligibility.ts';

const MAX_DOUBLINGS = 8;

const WITHOUT_DATA: Consent = { ...NO_CONSENT, isBulk: true, statelessOnly: true };

/** The wait doubles with each restore that went back. Infinity while the cluster is not Ready. */
function restoreTime(
  { clusterState }: Observation,
  { cluster, progress, startedAt }: Eviction,
  after: number,
): number {
  const member = clusterState?.members.get(cluster);
  if (!member?.isReady || !progress.purged) return Infinity;
  const since = Math.max(readinessChangedAt(member.cluster) ?? 0, startedAt);
  return since + after * 2 ** Math.min(progress.failedRestores ?? 0, MAX_DOUBLINGS);
}

export function restoreIfDue(
  observation: Observation,
  { restore, mayEvictAt }: DecideOptions,
): FailoverDecision {
  const { binding, now } = observation;
  const surge = surgeOf(binding);
  const isOwnStart = surge?.stage === 'Preparing' && surge.byController === true;
  if (!restore || isPaused(binding) || (surge && !isOwnStart)) return {};
  // The latest goes first, as each recorded the placement that the one before it had left.
  const timed = evictionsOf(binding).map((eviction) => ({
    eviction,
    at: restoreTime(observation, eviction, restore.after),
  }));
  const due = timed.findLast(({ at }) => at <= now)?.eviction;
  if (!due) return { until: Math.min(...timed.map(({ at }) => at)) };
  if (now < mayEvictAt) return { until: mayEvictAt };

  const settings = { timeout: restore.timeout, deleteData: false, byController: true };
  const begin = (): FailoverDecision => {
    const start = restoreStart(observation, due, settings);
    const step = start ? startSurge(observation, start) : DONE;
    return { ...decisionOf(step, now), startsEviction: step.kind === 'write' && step.relocates };
  };
  return ifAllowed(planRestore(observation, due, true), 'NotRestored', begin, WITHOUT_DATA);
}

/** A command's move is its own until the deadline. */
export function advanceOpenSurge(observation: Observation): FailoverDecision {
  const { binding, now } = observation;
  const surge = surgeOf(binding);
  if (!surge) return {};
  const isOwn = surge.byController === true && surge.stage !== 'Preparing';
  if (!isOwn && now < deadlineOf(surge)) return { until: deadlineOf(surge) };

  const decision = decisionOf(advanceSurge(observation, surge), now);
  const cleared = surge.stage === 'Moving' ? describeClearedHolds(binding) : undefined;
  const warning =
    decision.warning ??
    (cleared === undefined ? undefined : { reason: 'HoldCleared', message: cleared });
  // A refusal too, since without its manifests a StatefulSet is assumed to lose its claims.
  const isDecided = surge.stage === 'Moving' && (decision.write ?? decision.warning) !== undefined;
  const needsDetailsOn = isDecided ? clustersOfSurge(binding, surge) : undefined;
  return { ...decision, warning, needsDetailsOn };
}
