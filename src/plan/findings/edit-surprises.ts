// The objects of a change that do less than their author will expect.
import { groupBy } from '../../base/collections.ts';
import { fieldAt, valuesAt, type Json } from '../../base/json.ts';
import { didYouMean, listed } from '../../base/text.ts';
import type { Customization } from '../../interpreter/customization.ts';
import { describeWorkload } from '../../karmada/api/binding.ts';
import { describeObject, type OverridePolicy, type Policy } from '../../karmada/api/policy.ts';
import { lastAppliedOf } from '../../kube/apply/apply.ts';
import { isSameType } from '../../kube/kinds.ts';
import { contendersFor, holderOf, outranks } from '../../propagation/policy-choice.ts';
import { isClaimedBy } from '../../propagation/claim.ts';
import { describeNearestTemplate } from '../../propagation/near-misses.ts';
import { idOfObject } from '../../propagation/object-map.ts';
import { selectorRank, selects } from '../../propagation/selectors.ts';
import { referenceTo, type Template } from '../../propagation/templates.ts';
import { changesObject, type Edit } from '../change/edit.ts';
import { replicasIn } from '../copies.ts';
import type { Replay } from '../replay/replay.ts';
import type { Surprise } from './finding.ts';

function idleSelectors({ state, setting }: Replay, policy: Policy | OverridePolicy): Surprise[] {
  const { resourceSelectors: all = [] } = policy.spec;
  const templates = state.templates.values(policy.metadata.namespace);
  const idle = all.filter(
    (selector) => !templates.some((template) => selectorRank(selector, template)),
  );
  if (idle.length === 0) return [];
  const surprise = (subject: string, hint?: string): Surprise => ({
    reason: 'SelectsNothing',
    message: `${describeObject(policy)} ${subject}`,
    workloads: [],
    hint,
  });
  if (idle.length === all.length) {
    const gap = idle.map((selector) => setting.gapIn(selector)).find(Boolean);
    const hint = describeNearestTemplate(idle, state.templates.values()) ?? gap?.reason;
    return [surprise(gap ? 'selects nothing that is known here' : 'selects nothing', hint)];
  }
  // A broad selector may well wait for objects to come.
  return idle
    .filter((selector) => selector.name && !setting.gapIn(selector))
    .map((each) =>
      surprise(
        `selects ${each.kind} ${each.name}, which does not exist`,
        describeNearestTemplate([each], templates),
      ),
    );
}

const NAMING_CLUSTERS = [
  'placement.clusterAffinity',
  'placement.clusterAffinities',
  'placement.clusterAffinities.overflowAffinities',
  'placement.replicaScheduling.weightPreference.staticWeightList.targetCluster',
  'suspension.dispatchingOnClusters',
  'overrideRules.targetCluster',
  'targetCluster',
].flatMap((path) => [`${path}.clusterNames`, `${path}.exclude`]);

function unknownClusters({ state }: Replay, policy: Policy | OverridePolicy): Surprise[] {
  const named = NAMING_CLUSTERS.flatMap((path) => valuesAt(policy.spec as Json, path)).map(String);
  return [...new Set(named)]
    .filter((name) => !state.clusters.has(name))
    .map((name) => ({
      reason: 'UnknownCluster',
      message: `${describeObject(policy)} names the cluster ${name}, which does not exist`,
      workloads: [],
      hint: didYouMean(name, state.clusters.keys()),
    }));
}

function howToTake({ setting }: Replay, policy: Policy, holder: Policy): string {
  if (!outranks(policy, holder)) {
    return 'a claim sticks until its policy is deleted, or is edited to select it no more';
  }
  if (policy.spec.preemption !== 'Always') {
    return 'a claim sticks; only preemption: Always, with names in the selectors, takes it';
  }
  if (setting.model.gates.PropagationPolicyPreemption) {
    return 'it preempts only what its selectors give by namespace and name';
  }
  return 'Karmada ignores preemption unless its gate is on; if it is, pass --feature-gates PropagationPolicyPreemption=true';
}

/** What it would win if that were unclaimed, or has only now come to select. */
function standingClaims(replay: Replay, policy: Policy): Surprise[] {
  const { state, before } = replay;
  const old = before.policies.get(idOfObject(policy));
  const lost = state.templates.values(policy.metadata.namespace).flatMap((template) => {
    const holder =
      selects(policy, template) && !isClaimedBy(template, policy) && holderOf(template, state);
    if (!holder) return [];
    const wasHeld = isClaimedBy(before.templates.get(idOfObject(template)) ?? policy, holder);
    const wouldWin = contendersFor(template, state)[0]?.policy === policy;
    return wasHeld && (wouldWin || !old || !selects(old, template)) ? { holder, template } : [];
  });
  return Array.from(
    groupBy(lost, ({ holder }) => holder),
    ([holder, group]) => {
      const workloads = group.map(({ template }) => referenceTo(template));
      return {
        reason: 'StandingClaim',
        message: `${describeObject(policy)} does not get ${listed(workloads.map(describeWorkload))}, which ${describeObject(holder)} has claimed`,
        workloads,
        hint: howToTake(replay, policy, holder),
      };
    },
  );
}

/** Taking `replicas` out of a manifest, as for an autoscaler, does not leave the count alone. */
function droppedReplicas(old: Template | undefined, now: Template): Surprise[] {
  const [before = 0, after = 0] = [replicasIn(old), replicasIn(now)];
  const isWritten = fieldAt(lastAppliedOf(now), 'spec', 'replicas') !== undefined;
  if (isWritten || after >= before) return [];
  return [
    {
      reason: 'ResetsReplicas',
      message: `${describeObject(now)} would go from ${before} replicas to ${after}, since its manifest no longer has the field`,
      workloads: [referenceTo(now)],
      hint: '`kubectl apply set-last-applied` with the new manifest, first, keeps the count',
    },
  ];
}

/** Whether the same change refreshes every workload of its kind, of those that were read. */
function isFeltEverywhere(
  { state, traces }: Replay,
  customization: Customization | undefined,
): boolean {
  if (!customization) return false;
  const targeted = state.bindings
    .entries()
    .filter(([, { spec }]) => isSameType(customization.target, spec.resource));
  return targeted.length > 0 && targeted.every(([id]) => traces.get(id)?.isBindingChanged);
}

export function surprisesOfEdit(replay: Replay, edit: Edit): Surprise[] {
  if (!changesObject(edit)) return [];
  const subject = describeWorkload(edit.object);
  const surprise = (reason: Surprise['reason'], text: string, hint?: string) => [
    { reason, message: `${subject} ${text}`, workloads: [], hint },
  ];
  switch (edit.role) {
    case 'policy':
    case 'override': {
      if (!edit.after) return [];
      const lost = edit.role === 'policy' ? standingClaims(replay, edit.after) : [];
      return [
        ...unknownClusters(replay, edit.after),
        ...idleSelectors(replay, edit.after),
        ...lost,
      ];
    }
    case 'customization':
      if (isFeltEverywhere(replay, edit.after)) return [];
      return surprise(
        'WakesNothing',
        'changes no workload until that is edited or scheduled again',
        '`rules diff` shows what it will change then',
      );
    case 'cluster':
      if (edit.action !== 'create' || edit.after?.status) return [];
      return surprise(
        'NotModelled',
        'has reported nothing yet, so no workload can go there',
        '--add-cluster NAME --like MEMBER gives it APIs and room',
      );
    case 'other':
      return edit.object.apiVersion.includes('.karmada.io/')
        ? surprise('NotModelled', 'has effects that are not in this plan')
        : [];
    case 'template':
      return edit.after ? droppedReplicas(replay.before.templates.get(edit.id), edit.after) : [];
  }
}
