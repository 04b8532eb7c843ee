// Rule 1: replicas go only where they can serve.
import { fieldAt, textAt } from '../../base/json.ts';
import { isDivided, taskFor } from '../../karmada/api/binding.ts';
import { changesBetween, growthOf, type ShareChange } from '../../karmada/api/targets.ts';
import { isBatchJob } from '../../status/completion.ts';
import { describeCopy, isBroken, reportFrom, serves, type Copy } from '../../status/copy.ts';
import { isDispatchingSuspended } from '../holds.ts';
import { presentManifests } from '../manifests.ts';
import { copyIn } from '../observation.ts';
import { changesOf, isPlainMove, type Plan } from '../plan.ts';
import { gains } from '../replacement.ts';
import { isPresent, nextVolumesOf } from '../volumes.ts';
import type { SafetyFinding, SafetyRule } from './finding.ts';
import { obstacleKey } from './no-dip.ts';
import { nodeShortageOf } from './node-room.ts';

interface Obstacle extends Pick<SafetyFinding, 'reason' | 'problem' | 'hint'> {
  cluster: string;
  /** Set if some replicas would serve there all the same. */
  isPartial?: boolean;
  /** Set if it is only warned of. */
  isMinor?: boolean;
}

/** Whether the old copy goes before the new one is seen to serve, so that an unknown is a refusal. */
const mustBeSure = (plan: Plan) => plan.eviction?.isDirect ?? isPlainMove(plan);

const copyAfter = ({ observation }: Plan, { name, after }: ShareChange) =>
  copyIn(observation, { name, replicas: after });

/** Its ready replicas are of the share that it has now. */
const copyNow = ({ observation }: Plan, { name, before, after }: ShareChange) =>
  copyIn(observation, { name, replicas: before ?? after });

function brokenCopy(copy: Copy): Obstacle | undefined {
  if (!isBroken(copy)) return undefined;
  const { cluster, problem } = copy;
  const reason = problem === 'ApplyFailed' || problem === 'Unhealthy' ? problem : 'ClusterNotReady';
  return { cluster, reason, problem: describeCopy(copy) };
}

function failingOverride({ observation }: Plan, cluster: string): Obstacle | undefined {
  const cause = observation.details?.overrideFailures?.get(cluster);
  if (cause === undefined) return undefined;
  const problem = `Karmada could not send it to ${cluster}, since an override fails: ${cause}`;
  return { cluster, reason: 'ApplyFailed', problem };
}

function missingClaim(plan: Plan, cluster: string): Obstacle | undefined {
  for (const volume of nextVolumesOf(plan.observation, cluster)) {
    if (volume.source !== 'independent') continue;
    const isThere = isPresent(volume, plan.observation, cluster);
    if (isThere === true || (isThere === undefined && !mustBeSure(plan))) continue;
    const lacks = isThere === false ? 'lacks' : 'may lack';
    const problem = `${cluster} ${lacks} ${volume.name}, which it mounts and Karmada does not send along`;
    return { cluster, reason: 'MissingClaim', problem };
  }
  return undefined;
}

/** Karmada divides a Job's completions by the shares, and only an elastic Indexed Job lets them change. */
function immutableField({ binding, observation }: Plan, change: ShareChange): Obstacle | undefined {
  const isResized =
    change.before !== undefined && change.after !== undefined && growthOf(change) !== 0;
  if (!isResized || !isBatchJob(binding) || !isDivided(binding)) return undefined;
  const spec = fieldAt(presentManifests(observation, change.name)[0], 'spec');
  const completions = fieldAt(spec, 'completions');
  const isElastic =
    textAt(spec, 'completionMode') === 'Indexed' && completions === fieldAt(spec, 'parallelism');
  if (spec !== undefined && (completions === undefined || isElastic)) return undefined;
  const problem = `${change.name} would refuse its new share, since a Job's spec.completions is immutable`;
  return {
    cluster: change.name,
    reason: 'ImmutableField',
    problem,
    hint: 'let it finish first; --force goes ahead all the same',
  };
}

function lackOfNodes(plan: Plan, change: ShareChange): Obstacle | undefined {
  const shortage = nodeShortageOf(plan, change);
  if (!shortage) return undefined;
  const { problem, fits } = shortage;
  // Without --check-nodes a shortage only warns. Under Directly, unreadable nodes refuse, since
  // the old copy goes before the scheduler has found room.
  const mayStrand = fits === undefined && plan.eviction?.isDirect === true && plan.dependsOnRoom;
  const isChecked = plan.observation.clusterState?.checksNodes === true || mayStrand;
  if (!isChecked && fits === undefined) return undefined;
  return {
    cluster: change.name,
    reason: 'NoNodeFits',
    problem,
    isPartial: fits !== 0,
    isMinor: !isChecked || (fits === undefined && !mustBeSure(plan)),
  };
}

function obstacleTo(plan: Plan, change: ShareChange): Obstacle | undefined {
  const { name: cluster } = change;
  const refused = immutableField(plan, change);
  if (refused || change.after === undefined) return refused;
  if (!gains(change)) return lackOfNodes(plan, change);
  if (plan.kind === 'undo' && taskFor(plan.binding, cluster) && reportFrom(plan.binding, cluster)) {
    const copy = copyAfter(plan, change);
    // The old copy is the replacement here, and all that matters is whether it serves.
    if (serves(copy) || (plan.isSurge && !isBroken(copy))) return undefined;
    return (
      brokenCopy(copy) ?? { cluster, reason: 'ReplacementNotServing', problem: describeCopy(copy) }
    );
  }
  const suspended: Obstacle | undefined = isDispatchingSuspended(plan.binding, cluster)
    ? { cluster, reason: 'DispatchingSuspended', problem: `dispatching to ${cluster} is suspended` }
    : undefined;
  const claim = change.before === undefined ? missingClaim(plan, cluster) : undefined;
  return (
    brokenCopy(copyNow(plan, change)) ??
    suspended ??
    failingOverride(plan, cluster) ??
    claim ??
    lackOfNodes(plan, change)
  );
}

/** Whether a cluster keeps a copy that is not broken, or gains one that can serve. */
function canServe(plan: Plan, change: ShareChange, obstacles: Obstacle[]): boolean {
  if (change.after === undefined) return false;
  if (change.before === undefined) {
    return !obstacles.some(({ cluster, isPartial }) => cluster === change.name && !isPartial);
  }
  const copy = copyAfter(plan, change);
  const isNeverSent =
    copy.problem === 'NotApplied' && isDispatchingSuspended(plan.binding, change.name);
  return !isBroken(copy) && !isNeverSent;
}

/** Nothing that serves is taken away, so waiting for a perfect placement would only prolong an outage. */
function isIncident({ kind, eviction, before, observation }: Plan): boolean {
  if (kind === 'undo') return before.every((target) => copyIn(observation, target).ready === 0);
  const evicted = before.filter(({ name }) => eviction?.clusters.includes(name));
  return evicted.length > 0 && !evicted.some((target) => serves(copyIn(observation, target)));
}

/** Also those that another draw, or another release, would run into. */
function obstaclesTo(plan: Plan): Obstacle[] {
  const among = (changes: readonly ShareChange[]) =>
    changes.map((change) => obstacleTo(plan, change)).filter((each) => each !== undefined);
  const found = among(changesOf(plan));
  for (const after of plan.alternatives ?? []) {
    for (const obstacle of among(changesBetween(plan.before, after))) {
      if (found.some(({ cluster }) => cluster === obstacle.cluster)) continue;
      const problem = `the prediction is not exact, and in another outcome ${obstacle.problem}`;
      found.push({ ...obstacle, problem, isPartial: true });
    }
  }
  return found;
}

export const canServeRule: SafetyRule = (plan) => {
  const changes = changesOf(plan);
  const found = obstaclesTo(plan);
  const obstacles = found.filter(({ isMinor }) => !isMinor);
  const risks = found.map(({ cluster, problem }) => ({
    key: obstacleKey(cluster),
    message: problem,
  }));
  const forcible = {
    overruledBy: 'force',
    hint: 'fix that first; --force goes ahead all the same',
  } as const;
  const hasServingCluster = changes.some((change) => canServe(plan, change, obstacles));
  if ((hasServingCluster || plan.kind === 'undo') && isIncident(plan)) {
    return { findings: [], risks };
  }

  const findings: SafetyFinding[] = obstacles.map(({ reason, problem, hint = forcible.hint }) => ({
    reason,
    problem,
    overruledBy: forcible.overruledBy,
    hint,
  }));
  const takesAway = changes.some((change) => change.after === undefined || growthOf(change) < 0);
  if (takesAway && plan.after.length > 0 && !hasServingCluster) {
    const rest = changes
      .filter(({ after }) => after !== undefined)
      .map((change) => describeCopy(copyNow(plan, change)));
    const problem = `no cluster that can serve would be left: ${rest.join('; ')}`;
    findings.push({ reason: 'NoServingCluster', problem, ...forcible });
    if (obstacles.length === 0) risks.push({ key: 'no serving cluster', message: problem });
  }
  return { findings, risks };
};
