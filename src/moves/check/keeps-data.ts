// Rule 3: data is whatever a member would lose or leave behind, and it is not deleted unasked.
import { taskFor, type Target } from '../../karmada/api/binding.ts';
import { serves } from '../../status/copy.ts';
import {
  describeLoss,
  effectsOf,
  effectsOfLeaving,
  isLoss,
  lossesBeyondPins,
  type DataEffect,
} from '../data.ts';
import { copyIn } from '../observation.ts';
import { changesOf, isPlainMove, type Plan } from '../plan.ts';
import { gains } from '../replacement.ts';
import { dataRisk, vacatedClusters, type Risk } from '../risks.ts';
import { isCustomKind, isPresent, mayHaveVolumes, nextVolumesOf, type Volume } from '../volumes.ts';
import type { SafetyFinding, RuleResult, SafetyRule } from './finding.ts';

const ACCEPT = 'to accept that, name the workload and add --delete-data';

/** The clusters that a plan may leave. Where its prediction is not exact, that is any of them. */
export function clustersItMayLeave(plan: Plan): string[] {
  return plan.uncertainties.length > 0
    ? plan.before.map(({ name }) => name)
    : vacatedClusters(plan);
}

function describeEffect(effect: DataEffect): string {
  const { volume, cluster, fate } = effect;
  if (fate === 'deleted') return describeLoss(effect);
  if (fate === 'shared') {
    return `${volume.name} stays on ${cluster}, where something else still needs it`;
  }
  const unused = effect.isPartial ? ', unused for each replica that stops there' : ', unused';
  return `${volume.name} stays on ${cluster}${fate === 'left' ? unused : ''}`;
}

/** What the workload finds in its volumes on the clusters that are new to it. */
export function arrivalRisks(plan: Plan): Risk[] {
  const { observation, binding } = plan;
  if (!mayHaveVolumes(observation)) return [];
  const entered = changesOf(plan).filter((change) => gains(change) && change.after !== undefined);
  const messages = entered.flatMap(({ name: cluster, before }) => {
    if (plan.kind === 'undo' && taskFor(binding, cluster)) return [];
    const isNewThere = before === undefined;
    const arriving = nextVolumesOf(observation, cluster).filter(
      ({ source }) => isNewThere || source === 'template',
    );
    const presence = (volume: Volume) => isNewThere && isPresent(volume, observation, cluster);
    const startsEmpty = arriving.some(
      (volume) =>
        volume.source !== 'self' && volume.source !== 'independent' && presence(volume) === false,
    );
    return arriving.flatMap(
      (volume) => describeArrival(plan, volume, cluster, presence(volume), startsEmpty) ?? [],
    );
  });
  return [...new Set(messages)].map(dataRisk);
}

/** `startsEmpty` is set if any of its volumes is sure to be empty there. */
function describeArrival(
  plan: Plan,
  volume: Volume,
  cluster: string,
  isThere: boolean | undefined,
  startsEmpty: boolean,
) {
  if (isThere && plan.kind === 'restore') {
    return `it meets its old volume on ${cluster} again; what it wrote elsewhere does not follow`;
  }
  if (isThere) {
    return `the replacement uses the volume that is on ${cluster} already, whose data may be stale`;
  }
  if (volume.source === 'self') return undefined;
  if (volume.source !== 'independent') {
    const mayBeOld =
      isThere === undefined && volume.source === 'template' && plan.kind === 'restore';
    return mayBeOld
      ? `it meets its old volume on ${cluster} again, if that is still there; what it wrote elsewhere does not follow`
      : `the replacement starts with an empty volume on ${cluster}${startsEmpty ? '' : ', unless an old one is still there'}`;
  }
  return isThere === undefined
    ? `whether ${cluster} has ${volume.name}, which it mounts, is unknown`
    : undefined;
}

/** An eviction goes ahead without the purge. */
function heldCopy(plan: Plan, losses: DataEffect[]): RuleResult {
  const risks = losses.map((loss) =>
    dataRisk(`the old copy is Held until --delete-data, since ${describeLoss(loss)}`),
  );
  const mayRun = (target: Target) => {
    const copy = copyIn(plan.observation, target);
    // A member that refuses a new manifest goes on running the one before.
    return serves(copy) || copy.ready > 0 || copy.problem === 'ApplyFailed';
  };
  const running = plan.before.filter(
    (target) => losses.some(({ cluster }) => cluster === target.name) && mayRun(target),
  );
  if (!plan.eviction?.isDirect || running.length === 0) return { findings: [], risks };
  const problem =
    'Directly would delete its data, and holding the old copy would let both copies run';
  const hint = `--force lets both run; to delete the data, name the workload and add --delete-data`;
  return { findings: [{ reason: 'CannotPurge', problem, overruledBy: 'force', hint }], risks };
}

function findingFor(plan: Plan, losses: DataEffect[], verb?: string): SafetyFinding[] {
  if (losses.length === 0) return [];
  const isUnreadable = ({ volume }: DataEffect) =>
    volume.source === 'dependency' && !volume.binding;
  if (plan.kind !== 'rebalance' && losses.some(isUnreadable)) {
    const problem = 'the binding of its volume claim cannot be found, so the claim cannot be kept';
    const hint =
      'finding it needs permission to list resourcebindings; --delete-data lets the claim be deleted';
    return [{ reason: 'ClaimUnreadable', problem, overruledBy: 'deleteData', hint }];
  }
  const problem = [...new Set(losses.map((loss) => describeLoss(loss, verb)))].join('; ');
  return [{ reason: 'DeletesData', problem, overruledBy: 'deleteData', hint: ACCEPT }];
}

/** An operator may have made claims that only the member knows of. */
export function unknownClaimRisks(plan: Plan): Risk[] {
  const { details } = plan.observation;
  if (!details || !isCustomKind(plan.binding) || !plan.binding.metadata.namespace) return [];
  const unread = vacatedClusters(plan).filter((cluster) => !details.memberClaims.has(cluster));
  return unread.map((cluster) =>
    dataRisk(`whether it owns volume claims on ${cluster} is unknown; any that it does go with it`),
  );
}

export const keepsDataRule: SafetyRule = (plan, { consent, isLeaving }) => {
  const { observation, kind, eviction } = plan;
  if (!mayHaveVolumes(observation)) return { findings: [], risks: unknownClaimRisks(plan) };
  const mayDeleteOn = (cluster: string) =>
    consent.deleteData && (eviction?.named.includes(cluster) ?? true);
  const optionsOn = (cluster: string) => ({
    pinsClaims: kind !== 'rebalance' && !mayDeleteOn(cluster),
    isLeaving,
  });
  const effects = changesOf(plan).flatMap((change) =>
    effectsOf(observation, [change], optionsOn(change.name)),
  );
  const isHeldBack = (effect: DataEffect) =>
    isLoss(effect) &&
    !mayDeleteOn(effect.cluster) &&
    eviction?.clusters.includes(effect.cluster) === true &&
    (effect.volume.source === 'template' || effect.volume.source === 'owned');
  const held = heldCopy(plan, effects.filter(isHeldBack));
  const unheld = lossesBeyondPins(observation, plan.unheld ?? []);
  const others = [...effects.filter((effect) => !isHeldBack(effect)), ...unheld];

  // A plain move has no second look once the scheduler has chosen.
  const uncertainClusters = isPlainMove(plan) ? clustersItMayLeave(plan) : [];
  const possible = uncertainClusters.flatMap((cluster) =>
    effectsOfLeaving(observation, cluster, optionsOn(cluster)),
  );
  const certain = findingFor(plan, others.filter(isLoss));
  const possibleFindings =
    certain.length > 0 ? [] : findingFor(plan, possible.filter(isLoss), 'could be');
  return {
    findings: [...certain, ...possibleFindings, ...held.findings],
    risks: [
      ...others.map(describeEffect).map(dataRisk),
      ...held.risks,
      ...unknownClaimRisks(plan),
      ...arrivalRisks(plan),
    ],
  };
};
