// What a change would lose or stop. The rules are those that every move obeys.
import { groupBy } from '../../base/collections.ts';
import { describeLocation, type Failure } from '../../base/errors.ts';
import { listed } from '../../base/text.ts';
import {
  describeWorkload,
  isWorkload,
  type Binding,
  type Target,
} from '../../karmada/api/binding.ts';
import { isSamePlacement } from '../../karmada/api/targets.ts';
import { changedImmutableField } from '../../kube/apply/immutable.ts';
import { hasHiddenValues } from '../../kube/secrets.ts';
import { canServeRule } from '../../moves/check/can-serve.ts';
import { runOf } from '../../moves/check/check.ts';
import { finishedWorkRule } from '../../moves/check/finished-work.ts';
import { arrivals, unknownClaims } from '../../moves/check/keeps-data.ts';
import { DIP, noDipRule } from '../../moves/check/no-dip.ts';
import { describeLoss, effectsOf, isLoss } from '../../moves/data.ts';
import type { Move } from '../../moves/move.ts';
import { describeOvercommit, overcommitsOf } from '../../moves/overcommit.ts';
import { changesOf, NO_CONSENT, type Plan } from '../../moves/plan.ts';
import { OverrideFailure } from '../../propagation/overrides/apply.ts';
import type { Members } from '../../scheduler/members.ts';
import type { Outcome } from '../outcome.ts';
import type { Danger, DangerReason } from './finding.ts';

const ALONE = runOf([], NO_CONSENT);

export interface Verdict {
  dangers: Danger[];
  warnings: string[];
}

function danger(
  { workload }: Outcome,
  reason: DangerReason,
  problem: string,
  hint?: string,
): Danger {
  return {
    reason,
    message: `${describeWorkload(workload)}${problem}`,
    workloads: [workload],
    hint,
  };
}

/** A claim that follows the workload has an outcome of its own, and is reported there. */
export function lostData(outcome: Outcome, move: Plan, deletedFrom: string[]): Danger[] {
  const leaving = deletedFrom.map((name) => ({ name, before: 0, after: undefined }));
  const isUpdated = (name: string) =>
    outcome.members.some(({ cluster, action }) => cluster === name && action === 'update');
  const shrinking = changesOf(move).filter(
    ({ name, after }) => after !== undefined && isUpdated(name),
  );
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

function placementDangers(outcome: Outcome): Danger[] {
  const { members, unschedulable, after, trace } = outcome;
  const isNowhere = !members.some(({ hasWork }) => hasWork);
  const lost = members.filter(({ action }) => action === 'delete').map(({ cluster }) => cluster);
  const isRefused = unschedulable !== undefined && trace?.isScheduled === true;
  if (isNowhere && (isRefused || (after.length > 0 && lost.length > 0))) {
    const fate =
      lost.length > 0 ? `be deleted from ${listed(lost)}, and run nowhere` : 'run nowhere';
    const cause = unschedulable ?? 'no other cluster would get it';
    return [danger(outcome, 'NowhereToRun', ` would ${fate}: ${cause}`)];
  }
  if (!isRefused) return [];
  return [
    danger(
      outcome,
      'Unschedulable',
      ` would keep its old placement, since scheduling fails: ${unschedulable}`,
    ),
  ];
}

function renderDangers(outcome: Outcome): Danger[] {
  const failing = outcome.members.flatMap((member) =>
    member.failure ? { ...member, failure: member.failure } : [],
  );
  const groups = groupBy(failing, ({ failure, hasWork }) => `${hasWork} ${failure.message}`);
  return Array.from(groups.values(), (group) => {
    const [{ failure, hasWork }] = group;
    const clusters = listed(group.map(({ cluster }) => cluster));
    const fate = hasWork ? `keep its old manifest on ${clusters}` : `not be created on ${clusters}`;
    const reason = failure instanceof OverrideFailure ? 'OverrideFailed' : 'RuleFailed';
    return danger(outcome, reason, ` would ${fate}: ${describeFailure(failure)}`);
  });
}

function describeFailure({ message, location }: Failure): string {
  return location ? `${describeLocation(location)}: ${message}` : message;
}

function refusedUpdates(outcome: Outcome): Danger[] {
  const refusals = outcome.members.flatMap(({ cluster, action, before, after }) => {
    const path =
      action === 'update' &&
      before &&
      after &&
      changedImmutableField(outcome.workload, before, after);
    return path && !hasHiddenValues(before) ? { cluster, field: path.join('.') } : [];
  });
  return Array.from(
    groupBy(refusals, ({ field }) => field),
    ([field, group]) => {
      const clusters = listed(group.map(({ cluster }) => cluster));
      return danger(
        outcome,
        'CannotServe',
        `: ${clusters} would refuse the update, since ${field} cannot be changed`,
      );
    },
  );
}

function checked(outcome: Outcome, move: Plan): Verdict {
  const { findings, risks } = canServeRule(move, ALONE);
  // Suspension is the user's own choice, and each member's line shows it.
  const obstacles = findings.filter(
    ({ reason }) => reason !== 'DispatchingSuspended' && reason !== 'ImmutableField',
  );
  const rerun = finishedWorkRule(move, ALONE);
  const dips = noDipRule(move, ALONE).risks;
  const keepsSize = outcome.bindings.before?.spec.replicas === move.binding.spec.replicas;
  const others = dips.filter(
    ({ key }) => key.startsWith('obstacle') || (key === 'fewer replicas' && keepsSize),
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
      ...(isNew ? [] : arrivals(move)),
    ].map(({ message }) => message),
  };
}

export function verdictOn(outcome: Outcome, move: Plan | undefined): Verdict {
  const ruleFailure = outcome.trace?.ruleFailure;
  const dangers = ruleFailure
    ? [
        danger(
          outcome,
          'RuleFailed',
          ` would be held up by its rule: ${describeFailure(ruleFailure)}`,
        ),
      ]
    : [];
  if (!move) return { dangers, warnings: [] };
  const deleted = outcome.members
    .filter(({ action }) => action === 'delete')
    .map(({ cluster }) => cluster);
  const moves = !outcome.isDeleted && !isSamePlacement(move.before, move.after);
  const verdict = moves ? checked(outcome, move) : { dangers: [], warnings: [] };
  return {
    dangers: [
      ...lostData(outcome, move, deleted),
      ...(outcome.isDeleted ? [] : placementDangers(outcome)),
      ...renderDangers(outcome),
      ...dangers,
      ...refusedUpdates(outcome),
      ...verdict.dangers,
    ],
    warnings: [...verdict.warnings, ...unknownClaims(move).map(({ message }) => message)],
  };
}

/** Replicas may change their size as well as their place, so each leaves as it was and arrives as it will be. */
export function overfilledClusters(outcomes: readonly Outcome[], members: Members): Danger[] {
  const half = (binding: Binding | undefined, before: Target[], after: Target[]): Move[] =>
    binding && isWorkload(binding)
      ? [{ binding, before, after, moved: 1, uncertainties: [], risks: [], dependsOnRoom: false }]
      : [];
  const moves = outcomes.flatMap(({ bindings, before, after, members: copies }) => {
    const isRendered = ({ name }: Target) =>
      !copies.some(({ cluster, failure }) => cluster === name && failure);
    return [
      ...half(bindings.before, before.filter(isRendered), []),
      ...half(bindings.after, [], after.filter(isRendered)),
    ];
  });
  return overcommitsOf(moves, members).map((overcommit) => {
    const adding = outcomes.filter(({ members: each }) =>
      each.some(
        ({ cluster, action }) =>
          cluster === overcommit.cluster && (action === 'create' || action === 'update'),
      ),
    );
    const message = describeOvercommit(overcommit, 'change');
    return { reason: 'Overfilled', message, workloads: adding.map(({ workload }) => workload) };
  });
}
