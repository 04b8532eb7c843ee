// Rule 2, as far as a plan shows it. The eviction protocol and the surge enforce it step by step.
import { sumOf } from '../../base/collections.ts';
import { count } from '../../base/text.ts';
import { isDivided, isWorkload, taskFor } from '../../karmada/api/binding.ts';
import { growthOf, totalReplicas, type ShareChange } from '../../karmada/api/targets.ts';
import { describeCopy, isDown, type Copy } from '../../status/copy.ts';
import { changesPlacement } from '../move.ts';
import { copyIn } from '../observation.ts';
import { changesOf, type Plan } from '../plan.ts';
import { riskIf, vacatedClusters, type Risk } from '../risks.ts';
import { obstacleToSurge } from '../surge/record.ts';
import type { SafetyRule } from './finding.ts';

/** Karmada stops the old replicas at the same moment as it starts the new ones. */
function readinessDip(plan: Plan): Risk[] {
  const changes = changesOf(plan);
  const readyOn = (name: string, replicas = 0) =>
    replicas && Math.min(copyIn(plan.observation, { name, replicas }).ready, replicas);
  // An undo goes back to a copy that runs already.
  const runsAlready = ({ name, before }: ShareChange) =>
    before !== undefined || (plan.kind === 'undo' && taskFor(plan.binding, name));
  const now = sumOf(changes, ({ name, before }) => readyOn(name, before));
  const lowest = sumOf(changes.filter(runsAlready), ({ name, before, after = 0 }) =>
    readyOn(name, plan.kind === 'undo' ? after : Math.min(before ?? 0, after)),
  );
  const wanted = Math.min(now, totalReplicas(plan.after));
  if (lowest >= wanted || !changes.some((change) => growthOf(change) > 0)) return [];
  const canSurge = plan.kind === 'rebalance' && !obstacleToSurge(plan.binding);
  const dip = `ready replicas will dip from ${now} to ${lowest} until the new ones start`;
  return [{ key: DIP, message: canSurge ? `${dip}; --surge starts them first` : dip }];
}

function emptiedClusters(plan: Plan): Risk[] {
  const fate = plan.before.some(({ replicas }) => replicas)
    ? 'drops to zero replicas'
    : 'loses its copy';
  return vacatedClusters(plan)
    .filter((name) => !plan.eviction?.clusters.includes(name))
    .map((name) => ({ key: `vacated ${name}`, message: `${name} ${fate}` }));
}

/** A warning for each copy that the plan keeps, and that is in a bad state. */
export function keptCopyRisks(
  { observation, before, after }: Plan,
  isBad: (copy: Copy) => boolean,
): Risk[] {
  const isKept = ({ cluster }: Copy) => after.some(({ name }) => name === cluster);
  const bad = before
    .map((target) => copyIn(observation, target))
    .filter((copy) => isBad(copy) && isKept(copy));
  return bad.map((copy) => ({ key: obstacleKey(copy.cluster), message: describeCopy(copy) }));
}

/** Under Duplicated, no other cluster takes over the replicas of a copy that goes. */
function lostReplicas({ binding, before, after }: Plan): Risk[] {
  if (isDivided(binding)) return [];
  const now = totalReplicas(before);
  const then = totalReplicas(after);
  if (then === 0 || then >= now) return [];
  const message = `it is Duplicated, so it is left with ${count(then, 'replica')} in all, and not ${now}`;
  return [{ key: FEWER_REPLICAS, message }];
}

function describeBlindness({ binding, observation }: Plan): string {
  const { kind } = binding.spec.resource;
  return observation.details?.hasHealthRule === false
    ? `Karmada has no health rule for ${kind}, so Applied is all that is known of the replacement`
    : `whether Karmada has a health rule for ${kind} is unknown; that needs permission to list resourceinterpretercustomizations`;
}

export const DIP = 'dip';
export const FEWER_REPLICAS = 'fewer replicas';

/** The key of the risk that a copy there does not serve, which two rules can find. */
export const obstacleKey = (cluster: string) => `obstacle ${cluster}`;
export const isObstacleKey = (key: string) => key.startsWith(obstacleKey(''));

export const noDipRule: SafetyRule = (plan) => {
  const { binding, observation, eviction, isSurge = false } = plan;
  if (!changesPlacement(plan)) return { findings: [], risks: [] };
  const isGraceful = isSurge || eviction?.isDirect === false || eviction?.isHeld === true;
  const isBlind =
    isGraceful &&
    !plan.unschedulable &&
    isWorkload(binding) &&
    observation.details !== undefined &&
    !observation.details.hasHealthRule;
  const risks = [
    ...emptiedClusters(plan),
    ...lostReplicas(plan),
    ...(isGraceful ? [] : readinessDip(plan)),
    ...keptCopyRisks(plan, isDown),
    ...riskIf('no health rule', isBlind && describeBlindness(plan)),
  ];
  return { findings: [], risks };
};
