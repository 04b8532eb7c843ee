// Whether Karmada would carry a move out at all, and whether we can tell what it would do.
import { listed } from '../../base/text.ts';
import { usersOn } from '../../karmada/api/pins.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { SKIP_REASONS } from '../../scheduler/explain/messages.ts';
import { skipReasonOf } from '../../scheduler/reasons.ts';
import { holdsOn } from '../holds.ts';
import { NO_PREVIEW } from '../move.ts';
import type { Plan } from '../plan.ts';
import { isSurging } from '../surge/record.ts';
import type { SafetyFinding, SafetyRule } from './finding.ts';

// Before this, a task could not be Directly or Gracefully.
const OLDEST_MINOR_VERSION = 15;

function openMove({ binding, kind, isSurge, eviction }: Plan): SafetyFinding | undefined {
  const hasEvictionHolds = isSurge === true && holdsOn(binding).length > 0;
  if (kind === 'release' || eviction?.endsSurge || !(isSurging(binding) || hasEvictionHolds)) {
    return undefined;
  }
  return {
    reason: 'MoveOpen',
    problem: 'an earlier move still holds its old replicas',
    hint: 'repeat the command that began it; `failover release --force` ends it at once',
  };
}

export function supportsEvictions(clusterState: ClusterState | undefined): boolean {
  return (clusterState?.karmadaVersion.oldest ?? Infinity) >= OLDEST_MINOR_VERSION;
}

function oldKarmada({ kind, observation: { clusterState } }: Plan): SafetyFinding | undefined {
  const needsTasks = kind === 'evict' || kind === 'restore';
  if (!needsTasks || supportsEvictions(clusterState)) return undefined;
  const problem = `this needs Karmada v1.${OLDEST_MINOR_VERSION} or later`;
  return { reason: 'KarmadaTooOld', problem, hint: '--karmada-version states the release' };
}

/** Its Work would stay for their sake, and while it does a purge blocks every update. */
function stillRequired({ binding, eviction }: Plan): SafetyFinding | undefined {
  for (const cluster of eviction?.clusters ?? []) {
    const users = usersOn(binding, cluster);
    if (users.length === 0) continue;
    const problem = `it would stay on ${cluster}, as a dependency of ${listed(users)}`;
    return { reason: 'StillRequired', problem, hint: 'evict what depends on it first' };
  }
  return undefined;
}

function notScheduled({ binding, kind }: Plan): SafetyFinding | undefined {
  const skipReason = kind === 'evict' ? skipReasonOf(binding) : undefined;
  if (!skipReason) return undefined;
  if (skipReason !== 'suspended') {
    return { reason: 'NotScheduled', problem: SKIP_REASONS[skipReason] };
  }
  const hint = '--force evicts it with no replacement';
  return { reason: 'NotScheduled', problem: SKIP_REASONS[skipReason], overruledBy: 'force', hint };
}

function noPreview({ kind, observation }: Plan): SafetyFinding | undefined {
  if (observation.clusterState || kind === 'undo' || kind === 'release') return undefined;
  const hint = 'if no cluster fits, Karmada deletes the running workload; --force takes that risk';
  return { reason: 'NoPreview', problem: NO_PREVIEW, overruledBy: 'force', hint };
}

function nowhereToRun({ kind, unschedulable, before, after }: Plan): SafetyFinding | undefined {
  const isStranded = before.length > 0 && after.length === 0;
  const mustBeScheduled = kind === 'evict' || kind === 'restore';
  if (!unschedulable || !(isStranded || mustBeScheduled)) return undefined;
  const problem = mustBeScheduled
    ? `scheduling would then fail: ${unschedulable}`
    : `it would be left with nowhere to run: ${unschedulable}`;
  const hint = '`why` shows what keeps each cluster out; --force goes ahead all the same';
  return { reason: 'NowhereToRun', problem, overruledBy: 'force', hint };
}

function cannotPurge({ binding, eviction }: Plan): SafetyFinding | undefined {
  if (!eviction?.isDirect || !binding.spec.preserveResourcesOnDeletion) return undefined;
  const problem = 'with preserveResourcesOnDeletion, Directly cannot stop the old copy';
  return {
    reason: 'CannotPurge',
    problem,
    overruledBy: 'force',
    hint: '--force lets both copies run',
  };
}

/** The replacement would start from nothing, and the old copy's status goes with it. */
function stateUnreadable({ eviction }: Plan): SafetyFinding | undefined {
  const problem = eviction?.unreadableState;
  if (problem === undefined) return undefined;
  const hint = "check the policy's jsonPath; --force evicts it without the state";
  return { reason: 'StateUnreadable', problem, overruledBy: 'force', hint };
}

const CHECKS = [
  openMove,
  oldKarmada,
  stillRequired,
  notScheduled,
  noPreview,
  nowhereToRun,
  cannotPurge,
  stateUnreadable,
];

export const preconditions: SafetyRule = (plan) => ({
  findings: CHECKS.map((check) => check(plan)).filter((each) => each !== undefined),
  risks: [],
});
