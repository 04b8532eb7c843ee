// The plan of a restore: back to the placement that an eviction recorded, or else by a fresh scheduling.
import { withClusters } from '../../karmada/api/binding-edits.ts';
import {
  describeWorkloadOf,
  isOnLaterGroup,
  type Binding,
  type Target,
} from '../../karmada/api/binding.ts';
import { describeTaint } from '../../karmada/api/cluster.ts';
import { tolerates } from '../../karmada/api/placement.ts';
import { isSamePlacement, sharesByName, totalReplicas } from '../../karmada/api/targets.ts';
import { releasesOf } from '../../karmada/api/version.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { shrinkingBetween } from '../../moves/data.ts';
import { holdsOn } from '../../moves/holds.ts';
import { changesPlacement } from '../../moves/move.ts';
import type { Observation } from '../../moves/observation.ts';
import { planOf, unscheduledPlan, type Plan } from '../../moves/plan.ts';
import { Refusal } from '../../moves/refusals.ts';
import { riskIf } from '../../moves/risks.ts';
import { normalEvent } from '../../moves/step.ts';
import { cannotSurge, obstacleToSurge } from '../../moves/surge/record.ts';
import type { SurgeStart } from '../../moves/surge/start.ts';
import { withTrigger } from '../../moves/trigger.ts';
import type { Division } from '../../scheduler/assign/division.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { maxAvailableReplicas } from '../../scheduler/estimate/room.ts';
import type { Member, Members } from '../../scheduler/members.ts';
import { runPass } from '../../scheduler/pass.ts';
import { requestFor, type Scheduler } from '../../scheduler/request.ts';
import { asIfUncordoned, isCordon } from '../cordon.ts';
import { withoutEviction } from '../protocol/edits.ts';
import { PROGRESS, type Eviction, type Progress } from '../protocol/eviction.ts';
import { predictRelocation, type PredictedRelocation } from './relocation.ts';
import { oldCopyRuns, planUndo, predictUndo } from './undo.ts';

/** Where a release draws lots, the recorded placement may be the result of another draw. */
function isAnotherDraw([division]: Division[], recorded: readonly Target[]): boolean {
  const { drawn, shares = [], replicas } = division ?? {};
  if (!drawn || totalReplicas(recorded) !== replicas) return false;
  const had = sharesByName(recorded);
  const least = Math.min(
    ...shares.filter(({ name }) => drawn.includes(name)).map(({ won }) => won),
  );
  return shares.every(({ name, won }) => {
    const possible = drawn.includes(name) ? [least, least + 1] : [won];
    return possible.includes(had.get(name) ?? 0);
  });
}

/** Karmada checks nothing of a written placement, so a pass over just those clusters has to accept it. */
function isStillAllowed(
  lifted: Binding,
  { before: recorded = [], group }: Progress,
  members: Members,
  scheduler: Scheduler,
): boolean {
  const { placement, clusters = [], replicas = 0 } = lifted.spec;
  if (!placement || recorded.length === 0) return false;
  const clusterAffinities = placement.clusterAffinities?.filter(
    ({ affinityName }) => affinityName === group,
  );
  if (clusterAffinities?.length === 0) return false;
  const request = requestFor(
    lifted,
    { ...placement, clusterAffinities },
    clusters,
    true,
    scheduler,
  );
  const shares = sharesByName(recorded);
  const theirs = new Map([...members].filter(([name]) => shares.has(name)));
  const { targets, candidates, selection, divisions } = runPass(theirs, request, group).decisive;
  if (!targets || (selection?.chosen ?? candidates).length < recorded.length) return false;

  const hasRoom = (member: Member) => {
    const gain = (shares.get(member.name) ?? 0) - (request.current.get(member.name) ?? 0);
    return gain <= 0 || gain <= maxAvailableReplicas(member, request).replicas;
  };
  const isDividedByRoom = request.strategy === 'dynamic' || request.strategy === 'aggregated';
  const addsUp = isDividedByRoom
    ? totalReplicas(recorded) === replicas
    : isSamePlacement(targets, recorded) || isAnotherDraw(divisions, recorded);
  return addsUp && [...theirs.values()].every(hasRoom);
}

export interface PredictedRestore extends PredictedRelocation {
  isFresh: boolean;
}

export function predictRestore(
  observation: Observation,
  { cluster, progress }: Eviction,
): PredictedRestore {
  const { binding, clusterState } = observation;
  const lifted = withoutEviction(binding, cluster);
  const isAllowedBy = (model: ClusterState) =>
    releasesOf(model.karmadaVersion).every((release) =>
      isStillAllowed(lifted, progress, model.members, { model, release }),
    );
  if (clusterState && isAllowedBy(clusterState)) {
    const recorded = predictRelocation(
      observation,
      withClusters(lifted, progress.before),
      progress.group,
    );
    if (!recorded.prediction.failure) return { ...recorded, isFresh: false };
  }
  // Before v1.19, a trigger alone stays on the affinity group that was last used.
  const group = isOnLaterGroup(binding) ? null : undefined;
  return { ...predictRelocation(observation, withTrigger(lifted), group), isFresh: true };
}

function taintRefusal(
  { binding, clusterState }: Observation,
  cluster: string,
): Refusal | undefined {
  const tolerations = binding.spec.placement?.clusterTolerations ?? [];
  const taints = clusterState?.members.get(cluster)?.taints ?? [];
  const taint = taints.find(
    (each) => !tolerations.some((toleration) => tolerates(toleration, each)),
  );
  if (!taint) return undefined;
  const refused = `${describeWorkloadOf(binding)} is not restored`;
  return isCordon(taint)
    ? new Refusal(
        'Tainted',
        `${refused}: ${cluster} is cordoned`,
        '--uncordon lifts the cordon first',
      )
    : new Refusal('Tainted', `${refused}: ${cluster} has the taint ${describeTaint(taint)}`);
}

function planReturn(observation: Observation, eviction: Eviction, isBulk: boolean): Plan {
  const { binding } = observation;
  const { cluster } = eviction;
  const { prediction, isFresh } = predictRestore(observation, eviction);
  const plan = planOf('restore', observation, prediction);
  if (prediction.skipReason) return unscheduledPlan(plan, prediction.skipReason, isBulk);
  const obstacle = obstacleToSurge(binding);
  if (obstacle && isBulk) return { ...plan, skipped: cannotSurge(obstacle) };

  const returns = plan.after.some(({ name }) => name === cluster);
  const afresh = `its old placement cannot be used, so it is scheduled afresh${returns ? '' : `, and does not return to ${cluster}`}`;
  return {
    ...plan,
    isSurge: obstacle === undefined,
    // The end of a restore lifts every hold, even those of another eviction.
    unheld: shrinkingBetween(holdsOn(binding), plan.after),
    risks: [
      ...plan.risks,
      ...riskIf('fresh', isFresh && afresh),
      ...riskIf('plain', obstacle && `it moves without a surge, since ${obstacle}`),
    ],
    unchangedReason:
      changesPlacement(plan) || plan.unschedulable
        ? undefined
        : `only the quarantine of ${cluster} is lifted`,
  };
}

/** An eviction whose old copy still runs is undone, since lifting its task would delete that copy. */
export function planRestore(observation: Observation, eviction: Eviction, isBulk: boolean): Plan {
  // Beside the refusal of a cordon, the preview shows what lifting it would lead to.
  const uncordoned = {
    ...observation,
    clusterState: asIfUncordoned(observation.clusterState, eviction.cluster),
  };
  const plan = oldCopyRuns(observation, eviction)
    ? planUndo(uncordoned, eviction)
    : planReturn(uncordoned, eviction, isBulk);
  const refusal = plan.skipped ? undefined : taintRefusal(observation, eviction.cluster);
  return refusal ? { ...plan, refusal } : plan;
}

/** A new copy that never served has to be purged like an old one, before the quarantine is as it was. */
function renewedProgress({ progress }: Eviction, now: number): Progress {
  return {
    ...progress,
    purge: 'Gracefully',
    heldForData: undefined,
    deleteData: undefined,
    purgeStartedAt: formatTimestamp(now),
    purged: undefined,
    failedRestores: (progress.failedRestores ?? 0) + 1,
  };
}

export interface RestoreSettings {
  /** Milliseconds; zero means no limit. */
  timeout: number;
  deleteData: boolean;
  byController?: boolean;
}

export function restoreStart(
  observation: Observation,
  eviction: Eviction,
  settings: RestoreSettings,
): SurgeStart | undefined {
  const { binding, now } = observation;
  const { cluster, task } = eviction;
  const { timeout, deleteData, byController } = settings;
  const isUndo = oldCopyRuns(observation, eviction);
  const predicted = isUndo
    ? predictUndo(observation, eviction)
    : predictRestore(observation, eviction);
  if (!predicted) return undefined;
  const { next, group, keepsDataOn } = predicted;
  const onGoingBack = {
    task: isUndo ? task : { ...task, purgeMode: 'Directly' },
    annotations: PROGRESS.write(
      cluster,
      isUndo ? eviction.progress : renewedProgress(eviction, now),
    ),
  };
  const record = {
    restores: cluster,
    byController,
    isPlain: obstacleToSurge(binding) ? true : undefined,
    onGoingBack,
    ...(deleteData && { deleteData, dropsClaimsOn: keepsDataOn }),
  };
  return {
    next,
    group,
    timeout,
    record,
    summary: `returning it to ${cluster}`,
    event: normalEvent('Restoring'),
  };
}
