// Takes an operation's steps for one workload, with no controller running.
import { catchFailure, Failure, type Warn } from '../base/errors.ts';
import { describeWorkloadOf, resourceOf, type Binding } from '../karmada/api/binding.ts';
import { pinsOn } from '../karmada/api/pins.ts';
import type { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import { rereadAll, type PollOptions } from '../karmada/fleet/poll.ts';
import { readWorks } from '../karmada/fleet/works.ts';
import { isForbidden } from '../kube/api/errors.ts';
import { formatDuration } from '../kube/duration.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { askMembers } from '../status/unready-reasons.ts';
import { withLatestCopies } from './details.ts';
import { LiftedHolds } from './lifted-holds.ts';
import type { Observation } from './observation.ts';
import { withWorks } from './observer.ts';
import type { MoveOperation, StepContext } from './operation.ts';
import { awaitReset, resetStuckSettings } from './pinned-settings.ts';
import type { Plan } from './plan.ts';
import { runToCompletion } from './step-runner.ts';
import type { Step, Write } from './step.ts';
import { surgeOf } from './surge/record.ts';
import { isSchedulerBusy, PATIENCE_WITH_SCHEDULER, SCHEDULER_BUSY } from './trigger.ts';
import { bindsData } from './volumes.ts';

export interface StepSetup extends Pick<StepContext, 'objection' | 'onNote'> {
  fleet: LiveFleet;
  poll: PollOptions;
  /** Absent if the clusters need not be read again. */
  readClusters?: () => Promise<ClusterState | undefined>;
  warn: Warn;
  onWait: (reason: string) => void;
}

// A surge goes back at its own deadline, and needs time to do so.
const TIME_TO_GO_BACK = 60_000;

/** Tests with a dry-run patch that the user may write the affinity group, if the move may need to. */
async function mayWriteStatus(
  { binding, kind, isSurge }: Plan,
  { fleet, poll }: StepSetup,
): Promise<boolean> {
  const mayChangeGroup = isSurge || kind === 'undo' || kind === 'restore';
  if (!mayChangeGroup || !binding.spec.placement?.clusterAffinities) return true;
  const options = { subresource: 'status', dryRun: true, signal: poll.signal };
  const result = await catchFailure(fleet.client.patch(resourceOf(binding), binding, {}, options));
  return !isForbidden(result);
}

function statusForbidden({ binding }: Plan): Failure {
  const resource = `${resourceOf(binding).plural}/status`;
  const problem = `its affinity group could not be put back without permission to patch ${resource}`;
  return new Failure(`${describeWorkloadOf(binding)} is not moved: ${problem}`);
}

/** The claims that a step may get deleted. After a reset, a controller may unpin at any step. */
function claimsAtStake({ dependencies }: Observation, step: Step, hasReset: boolean) {
  if (step.kind !== 'write') return [];
  if (hasReset) {
    return dependencies.filter(bindsData).map((binding) => {
      return { binding, clusters: pinsOn(binding).map(({ cluster }) => cluster) };
    });
  }
  // An earlier run may have made the reset.
  const { target: binding, unpinsOn } = step;
  return unpinsOn !== undefined && bindsData(binding) ? [{ binding, clusters: [unpinsOn] }] : [];
}

/** Someone who may not list Works goes ahead: at worst, a claim is left behind. */
async function awaitResets(fleet: LiveFleet, claims: ReturnType<typeof claimsAtStake>) {
  if (claims.length === 0) return undefined;
  const found = await readWorks(fleet, claims).catch((error: unknown) => {
    if (!isForbidden(error)) throw error;
    return [];
  });
  return claims
    .flatMap(({ binding, clusters }, index) =>
      clusters.map((cluster) => awaitReset(binding, found[index]?.get(cluster))),
    )
    .find(Boolean);
}

export async function carryOutSteps(
  operation: MoveOperation,
  plan: Plan,
  setup: StepSetup,
): Promise<Binding> {
  const { fleet, poll, readClusters, onWait } = setup;
  const { binding, observation: planned } = plan;
  const { deleteData } = operation.consent;
  const said = new Set<string>();
  const onNote = (note: string) => {
    if (!said.has(note)) setup.onNote(note);
    said.add(note);
  };
  const context = { ...setup, onNote, mayWriteStatus: await mayWriteStatus(plan, setup) };
  const isSurge =
    plan.isSurge === true || plan.kind === 'restore' || surgeOf(binding) !== undefined;
  if (!context.mayWriteStatus && plan.isSurge) throw statusForbidden(plan);
  // Without the right to list Works, an eviction could be begun and never finished.
  if (plan.eviction) await readWorks(fleet, [{ binding, clusters: plan.eviction.clusters }]);
  const stepFor = operation.steps(plan, context);
  const patienceEnds = fleet.clock.monotonic() + PATIENCE_WITH_SCHEDULER;
  const liftedHolds = new LiftedHolds(fleet, binding, plan.isResumed === true);
  let stuckOn: string[] = [];
  let memberWords: string[] = [];
  let hasReset = false;
  let mayResetClaim = false;
  let lastRead = planned;

  const observe = async (current: Binding, signal: AbortSignal): Promise<Observation> => {
    const dependencies = await rereadAll(fleet.client, planned.dependencies, signal);
    const clusterState = readClusters ? await readClusters() : planned.clusterState;
    const { works, details } = lastRead;
    const known = { ...planned, works, details, binding: current, dependencies, clusterState };
    // An earlier run may have recorded --delete-data, and a reset may have to be taken back.
    const claims = dependencies.filter(bindsData);
    mayResetClaim ||= resetStuckSettings({ ...known, dependencies: claims }, true) !== undefined;
    // Karmada passes a setting from owner to dependency, so a reset needs the owners read last.
    if (mayResetClaim || resetStuckSettings(known)) {
      known.coOwners = await rereadAll(fleet.client, [current, ...(known.coOwners ?? [])], signal);
    }
    const [observation = known] = await withWorks(
      fleet,
      [known],
      operation.worksNeeded ?? (() => []),
    );
    return { ...observation, now: fleet.serverTime() };
  };
  const checkedStep = async (observation: Observation): Promise<Step> => {
    const step = stepFor(observation);
    if (step.kind !== 'write' || !step.dependsOnClaimsIn) return step;
    const options = { fleet, warn: setup.warn, signal: poll.signal };
    lastRead = await withLatestCopies(observation, step.dependsOnClaimsIn, options);
    return stepFor(lastRead);
  };
  const nextStep = async (current: Binding, signal: AbortSignal): Promise<Step> => {
    const observation = await observe(current, signal);
    // Before a move takes a stuck Overwrite to another member.
    const reset = resetStuckSettings(observation, deleteData);
    const wanted = reset ?? (await checkedStep(observation));
    const claims = reset ? [] : claimsAtStake(observation, wanted, hasReset);
    hasReset ||= deleteData && reset !== undefined;
    const step = await liftedHolds.before(current, (await awaitResets(fleet, claims)) ?? wanted);
    stuckOn = step.kind === 'done' ? [] : (step.stuckOn ?? []);
    const couldBeOverwritten = step.kind === 'write' && step.relocates && isSchedulerBusy(current);
    return couldBeOverwritten && fleet.clock.monotonic() < patienceEnds ? SCHEDULER_BUSY : step;
  };
  const askWhy = async () => {
    if (stuckOn.length > 0) memberWords = await askMembers(fleet, binding, stuckOn, poll.signal);
  };
  const send = async (
    { target, changes, summary, event, subresource }: Write,
    signal: AbortSignal,
  ) => {
    await askWhy();
    await fleet.client.patch(resourceOf(target), target, changes, { signal, subresource });
    if (event || bindsData(target)) onNote(summary);
  };
  const timedOut = (waitingFor: string) => {
    const problem = `timed out after ${formatDuration(poll.timeout)} waiting for ${waitingFor}`;
    return new Failure(`${describeWorkloadOf(binding)}: ${problem}`, {
      hint: 'run the same command again to carry on',
    });
  };

  const timeout = isSurge && poll.timeout > 0 ? 2 * poll.timeout + TIME_TO_GO_BACK : poll.timeout;
  const run = { poll: { ...poll, timeout }, nextStep, send, onWait, timedOut };
  const result = await catchFailure(runToCompletion(binding, run));
  if (!(result instanceof Failure)) return result;
  await askWhy();
  if (memberWords.length === 0) throw result;
  throw new Failure([result.message, ...memberWords].join('; '), { hint: result.hint });
}
