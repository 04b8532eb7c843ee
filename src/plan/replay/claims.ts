// What templates and policies wake: claims, releases, preemption, and the refresh of bindings.
import { Failure } from '../../base/errors.ts';
import { fieldAt, isSameJson, withField } from '../../base/json.ts';
import { describeObject, isLazy, priorityOf, type Policy } from '../../karmada/api/policy.ts';
import { CLUSTER_POLICIES, POLICIES } from '../../karmada/api/resources.ts';
import {
  decideClaim,
  holderOf,
  missingOverrides,
  outranks,
  type ClaimDecision,
} from '../../propagation/policy-choice.ts';
import { claimOn, isClaimedBy, withClaim } from '../../propagation/claim.ts';
import { idOf, idOfObject, namespaceIn, type ObjectId } from '../../propagation/object-map.ts';
import { refresh, sizeOf, type Size } from '../../propagation/refresh.ts';
import { UnseenRule } from '../../propagation/rules/interpreter.ts';
import { selects } from '../../propagation/selectors.ts';
import { whyNeverPropagated, type Template } from '../../propagation/templates.ts';
import type { Replay } from './replay.ts';

/** A template whose labels are unknown is taken to keep matching the policy that has it. */
function stillSelects(replay: Replay, policy: Policy, template: Template): boolean {
  if (selects(policy, template)) return true;
  if (replay.state.standIns.get(idOfObject(template))?.hasLabels !== false) return false;
  const resourceSelectors = policy.spec.resourceSelectors?.map((each) => ({
    ...each,
    labelSelector: undefined,
  }));
  return selects({ ...policy, spec: { resourceSelectors } }, template);
}

function decide(replay: Replay, id: ObjectId, template: Template): ClaimDecision {
  const { state, setting } = replay;
  const decision = decideClaim(template, state);
  const { outcome, policy } = decision;
  if (!claimOn(template)) {
    const unread =
      setting.gapIn(POLICIES) ??
      (policy?.metadata.namespace ? undefined : setting.gapIn(CLUSTER_POLICIES));
    replay.addUncertainty(id, unread?.reason);
  }
  if (policy) replay.addUncertainty(id, state.standIns.get(idOfObject(policy))?.reason);
  const isAssumed = outcome === 'StaleClaim' && stillSelects(replay, policy, template);
  return isAssumed ? { outcome: 'Claimed', policy } : decision;
}

async function sizeFor(replay: Replay, id: ObjectId, template: Template): Promise<Size | Failure> {
  const { before, state, interpreter, setting } = replay;
  const binding = before.bindings.get(id);
  const recorded = binding?.spec.placement && sizeOf(binding);
  if (state.standIns.has(id)) {
    replay.addUncertainty(id, state.standIns.get(id)?.reason);
    return recorded ?? {};
  }
  const size = await interpreter.size(template, setting.model.gates.MultiplePodTemplatesScheduling);
  if (!(size instanceof UnseenRule)) return size ?? {};
  const isUnchanged = isSameJson(template.spec, before.templates.get(id)?.spec);
  if (recorded && isUnchanged) return recorded;
  replay.addUncertainty(id, size.uncertainty);
  const replicas = fieldAt(template, 'spec', 'replicas');
  return { ...recorded, ...(typeof replicas === 'number' && { replicas }) };
}

/** Karmada looks the class up for each refresh. A binding that it has made shows that it exists. */
function priorityClassUncertainty(
  replay: Replay,
  id: ObjectId,
  policy: Policy,
): string | undefined {
  const { before, setting } = replay;
  const { schedulePriority } = policy.spec;
  const isHonoured =
    setting.release.honoursSchedulePriority && setting.model.gates.PriorityBasedScheduling;
  if (!schedulePriority || !isHonoured || !namespaceIn(id)) return undefined;
  const binding = before.bindings.get(id);
  const old = binding && holderOf(binding, before);
  return isSameJson(old?.spec.schedulePriority, schedulePriority)
    ? undefined
    : `Karmada holds it up unless the control plane has the PriorityClass ${schedulePriority.priorityClassName}`;
}

function release(replay: Replay, id: ObjectId, template: Template): Template {
  const released = withClaim(template, undefined);
  const binding = replay.state.bindings.get(id);
  replay.state.templates.set(id, released);
  if (binding) replay.setBinding(id, withClaim(binding, undefined));
  return released;
}

/** Writing a claim is an edit of the template, though one of Karmada's own. */
function claim(replay: Replay, id: ObjectId, template: Template, policy: Policy): Template {
  if (isClaimedBy(template, policy)) return template;
  const claimed = withClaim(template, policy);
  const resourceVersion = `${template.metadata.resourceVersion}+`;
  const written = withField(claimed, ['metadata', 'resourceVersion'], resourceVersion) as Template;
  replay.state.templates.set(id, written);
  return written;
}

/** Karmada looks at a template. If Karmada itself is the cause, a Lazy policy only claims it. */
export async function wakeTemplate(
  replay: Replay,
  id: ObjectId,
  isByKarmada: boolean,
): Promise<void> {
  const { state, setting } = replay;
  const trace = replay.trace(id);
  let template = state.templates.get(id);
  if (!template || whyNeverPropagated(template)) return;
  const isOrphaned = claimOn(template) !== undefined && !holderOf(template, state);
  if (isOrphaned) template = release(replay, id, template);

  const decision = decide(replay, id, template);
  trace.decision = decision;
  if (decision.outcome !== 'Claimed') return;
  const { policy } = decision;
  template = claim(replay, id, template, policy);
  const waits = isLazy(policy) && isByKarmada && !isOrphaned && !setting.landsLazyEdits;
  trace.isWaiting = waits;
  if (waits) return;

  const size = await sizeFor(replay, id, template);
  trace.ruleFailure = size instanceof Failure ? size : undefined;
  if (size instanceof Failure) return;
  replay.addUncertainty(id, priorityClassUncertainty(replay, id, policy));
  replay.setBinding(id, refresh(state.bindings.get(id), template, policy, size));
}

export async function wakeDeletedPolicy(replay: Replay, policy: Policy): Promise<void> {
  for (const [id, template] of replay.state.templates.entries(policy.metadata.namespace)) {
    if (!isClaimedBy(template, policy)) continue;
    const standIn = replay.state.standIns.get(id);
    if (standIn && !standIn.hasLabels) replay.addUncertainty(id, standIn.reason);
    release(replay, id, template);
    await wakeTemplate(replay, id, false);
  }
}

async function preempt(replay: Replay, policy: Policy): Promise<void> {
  const { state } = replay;
  for (const { name = '', ...selector } of policy.spec.resourceSelectors ?? []) {
    const id = idOf({ ...selector, name });
    const template = state.templates.get(id);
    const holder = template && holderOf(template, state);
    if (!template || !holder || !outranks(policy, holder)) continue;
    const { namespace } = policy.metadata;
    if (namespace && namespace !== template.metadata.namespace) {
      replay.addUncertainty(id, `${describeObject(policy)} may preempt it from another namespace`);
      continue;
    }
    claim(replay, id, template, policy);
    await wakeTemplate(replay, id, true);
  }
}

/** A policy is created, or its spec is edited. It finds the templates that it holds by their bindings. */
export async function wakePolicy(replay: Replay, policy: Policy): Promise<void> {
  const { state, setting } = replay;
  let isHeldUp = false;
  for (const [id, template] of state.templates.entries(policy.metadata.namespace)) {
    const binding = state.bindings.get(id);
    const isBound = binding !== undefined && isClaimedBy(binding, policy);
    if (isBound && !stillSelects(replay, policy, template)) {
      release(replay, id, template);
      await wakeTemplate(replay, id, false);
    } else if (isBound || (!claimOn(template) && selects(policy, template))) {
      isHeldUp ||= !isBound && missingOverrides(policy, state).length > 0;
      if (isHeldUp && !isBound) replay.trace(id).decision = decideClaim(template, state);
      else await wakeTemplate(replay, id, isLazy(policy));
    } else if (isClaimedBy(template, policy) && setting.landsLazyEdits) {
      await wakeTemplate(replay, id, false);
    }
  }
  const preempts =
    policy.spec.preemption === 'Always' && setting.model.gates.PropagationPolicyPreemption;
  if (preempts && !isHeldUp) await preempt(replay, policy);
}

/** When a holder's priority is lowered, only the preemptors that it has passed try again. */
export function overtakenPreemptors(replay: Replay, old: Policy, now: Policy): Policy[] {
  if (!replay.setting.model.gates.PropagationPolicyPreemption) return [];
  return replay.state.policies
    .values(now.metadata.namespace ?? '')
    .filter(({ spec }) => spec.preemption === 'Always')
    .filter((each) => priorityOf(each) > priorityOf(now) && priorityOf(each) < priorityOf(old))
    .sort((a, b) => priorityOf(b) - priorityOf(a));
}
