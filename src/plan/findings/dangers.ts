// What a change would lose or stop. The rules are those that every move obeys.
import { describeFailure } from '../../base/errors.ts';
import { groupBy } from '../../base/collections.ts';
import { listed } from '../../base/text.ts';
import { isSamePlacement } from '../../karmada/api/targets.ts';
import { isNamespace } from '../../kube/kinds.ts';
import { canServeRule } from '../../moves/check/can-serve.ts';
import { runOf } from '../../moves/check/check.ts';
import { finishedWorkRule } from '../../moves/check/finished-work.ts';
import { arrivalRisks, unknownClaimRisks } from '../../moves/check/keeps-data.ts';
import { DIP, FEWER_REPLICAS, isObstacleKey, noDipRule } from '../../moves/check/no-dip.ts';
import { describeLoss, effectsOf, isLoss } from '../../moves/data.ts';
import { NO_CONSENT, type Plan } from '../../moves/plan.ts';
import { losesPods } from '../copies.ts';
import type { TemplateOutcome } from '../outcome.ts';
import { danger, type Danger } from './finding.ts';
import { manifestDangers } from './manifest-dangers.ts';

const SINGLE_MOVE_RUN = runOf([], NO_CONSENT);

export interface WorkloadDangers {
  dangers: Danger[];
  warnings: string[];
}

const deletedFrom = ({ members }: TemplateOutcome) =>
  members.filter(({ action }) => action === 'delete').map(({ cluster }) => cluster);

/** A cluster that leaves loses every Namespace, so those that go from the same clusters share one danger. */
export function lostNamespaces(outcomes: readonly TemplateOutcome[]): Danger[] {
  const lost = outcomes.filter(
    (each) => isNamespace(each.workload) && deletedFrom(each).length > 0,
  );
  return Array.from(
    groupBy(lost, (each) => listed(deletedFrom(each))),
    ([clusters, group]) => {
      const workloads = group.map(({ workload }) => workload);
      const names = listed(workloads.map(({ name }) => name));
      const [noun, their] = group.length > 1 ? ['Namespaces', 'their'] : ['Namespace', 'its'];
      const message = `${noun} ${names} would be deleted from ${clusters}, with ${their} data`;
      return { reason: 'DeletesData', message, workloads };
    },
  );
}

/** A claim that follows the workload has an outcome of its own, and is reported there. */
export function lostData(outcome: TemplateOutcome, move: Plan, left: string[]): Danger[] {
  const leaving = left.map((name) => ({ name, before: 0, after: undefined }));
  // Only the direction of the change matters here.
  const shrinking = outcome.members
    .filter((member) => losesPods(outcome, member))
    .map(({ cluster }) => ({ name: cluster, before: 1, after: 0 }));
  const losses = effectsOf(move.observation, [...leaving, ...shrinking], { pinsClaims: false })
    .filter(isLoss)
    .filter(({ volume }) => volume.source !== 'dependency');
  return Array.from(
    groupBy(losses, ({ volume, isPartial }) => `${volume.name} ${isPartial}`).values(),
    (group) => {
      const message = describeLoss({
        ...group[0],
        cluster: listed(group.map(({ cluster }) => cluster)),
      });
      return { reason: 'DeletesData', message, workloads: [outcome.workload] };
    },
  );
}

function placementDangers(outcome: TemplateOutcome): Danger[] {
  const { members, unschedulable, after, trace } = outcome;
  const isNowhere = !members.some(({ hasWork }) => hasWork);
  const lost = deletedFrom(outcome);
  const isRefused = unschedulable !== undefined && trace?.isScheduled === true;
  if (isNowhere && (isRefused || (after.length > 0 && lost.length > 0))) {
    const fate =
      lost.length > 0 ? `be deleted from ${listed(lost)}, and run nowhere` : 'run nowhere';
    const cause = unschedulable ?? 'no other cluster would get it';
    return [danger(outcome, 'NowhereToRun', ` would ${fate}: ${cause}`)];
  }
  if (!isRefused) return [];
  const problem = ` would keep its old placement, since scheduling fails: ${unschedulable}`;
  return [danger(outcome, 'Unschedulable', problem)];
}

function checked(outcome: TemplateOutcome, move: Plan): WorkloadDangers {
  const { findings, risks } = canServeRule(move, SINGLE_MOVE_RUN);
  // Suspension is the user's own choice, and each member's line shows it.
  const obstacles = findings.filter(
    ({ reason }) => reason !== 'DispatchingSuspended' && reason !== 'ImmutableField',
  );
  const rerun = finishedWorkRule(move, SINGLE_MOVE_RUN);
  const dips = noDipRule(move, SINGLE_MOVE_RUN).risks;
  const keepsSize = outcome.bindings.before?.spec.replicas === move.binding.spec.replicas;
  const others = dips.filter(
    ({ key }) => isObstacleKey(key) || (key === FEWER_REPLICAS && keepsSize),
  );
  const isNew = outcome.before.length === 0;
  return {
    dangers: [
      ...obstacles.map(({ problem }) => danger(outcome, 'CannotServe', `: ${problem}`)),
      ...rerun.findings.map(({ problem }) => danger(outcome, 'RunsAgain', `: ${problem}`)),
      ...dips
        .filter(({ key }) => key === DIP)
        .map(({ message }) => danger(outcome, 'Dip', `: ${message}`)),
    ],
    warnings: [
      ...(findings.length === 0 ? risks : []),
      ...(rerun.findings.length === 0 && !isNew ? rerun.risks : []),
      ...others,
      ...(isNew ? [] : arrivalRisks(move)),
    ].map(({ message }) => message),
  };
}

function failedRule(outcome: TemplateOutcome): Danger[] {
  const failure = outcome.trace?.ruleFailure;
  if (!failure) return [];
  return [
    danger(outcome, 'RuleFailed', ` would be held up by its rule: ${describeFailure(failure)}`),
  ];
}

export function dangersOf(outcome: TemplateOutcome, move: Plan | undefined): WorkloadDangers {
  if (!move) return { dangers: failedRule(outcome), warnings: [] };
  const deleted = deletedFrom(outcome);
  // A Namespace goes to every member whatever its state, and has nothing to serve.
  const isPlaced = !outcome.isDeleted && !isNamespace(outcome.workload);
  const moves =
    isPlaced && (!isSamePlacement(move.before, move.after) || Boolean(move.replacesPodsOn?.length));
  const verdict = moves ? checked(outcome, move) : { dangers: [], warnings: [] };
  return {
    dangers: [
      ...(isNamespace(outcome.workload) ? [] : lostData(outcome, move, deleted)),
      ...(outcome.isDeleted ? [] : placementDangers(outcome)),
      ...manifestDangers(outcome),
      ...failedRule(outcome),
      ...verdict.dangers,
    ],
    warnings: [...verdict.warnings, ...unknownClaimRisks(move).map(({ message }) => message)],
  };
}
