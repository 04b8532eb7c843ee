// What runs in a member. An override has the last word, so the manifest counts where it is known.
import { Failure } from '../base/errors.ts';
import { fieldAt, type JsonObject } from '../base/json.ts';
import type { RawObject } from '../kube/objects.ts';
import { templateViolations } from '../propagation/admission/template.ts';
import type { Size } from '../propagation/refresh.ts';
import { builtInRulesFor } from '../propagation/rules/built-in.ts';
import { reportFrom } from '../status/copy.ts';
import type { MemberOutcome, TemplateOutcome } from './outcome.ts';

export type Side = 'before' | 'after';

/** Whether an override has a part in any of its manifests, or had one. */
export function isOverridden({ trace }: TemplateOutcome): boolean {
  const renderings = [...(trace?.renderings?.values() ?? [])];
  const hasRules = renderings.some((each) => !(each instanceof Failure) && each.rules.length > 0);
  return hasRules || trace?.hasNewOverrides === true;
}

/** Only for the kinds in which that field is known to be the count. */
export function replicasIn(manifest: JsonObject | undefined): number | undefined {
  const replicas = manifest?.apiVersion === 'apps/v1' && fieldAt(manifest, 'spec', 'replicas');
  return typeof replicas === 'number' ? replicas : undefined;
}

/** Karmada then leaves the count of a Deployment that a member already has, as for an autoscaler there. */
export function keepsOwnReplicas({ before, after }: MemberOutcome): boolean {
  const label = fieldAt(after, 'metadata', 'labels', 'resourcetemplate.karmada.io/retain-replicas');
  return before !== undefined && after?.kind === 'Deployment' && label === 'true';
}

/** The numbers of a StatefulSet's pods, and so of their claims: from `start`, up to but not `end`. */
function ordinalsOf(outcome: TemplateOutcome, member: MemberOutcome, side: Side) {
  const share = outcome[side].find(({ name }) => name === member.cluster)?.replicas ?? 0;
  const first = fieldAt(member[side], 'spec', 'ordinals', 'start');
  const start = typeof first === 'number' ? first : 0;
  return { start, end: start + (replicasIn(member[side]) ?? share) };
}

/** Whether some pod goes for good from a copy that stays. */
export function losesPods(outcome: TemplateOutcome, member: MemberOutcome): boolean {
  const [old, now] = [ordinalsOf(outcome, member, 'before'), ordinalsOf(outcome, member, 'after')];
  if (member.dispatching === 'resumed') {
    // The Work is ahead of the member, and only the member's report shows what runs there.
    const binding = outcome.bindings.before;
    const running = fieldAt(binding && reportFrom(binding, member.cluster), 'status', 'replicas');
    if (typeof running === 'number' && running > now.end - now.start) return true;
  }
  const hadPods = old.end > old.start;
  return member.action === 'update' && hadPods && (now.start > old.start || now.end < old.end);
}

/** What one member's manifest asks for. Undefined if it is not known, or would be refused. */
export function sizeAsSent(manifest: JsonObject | undefined): Size | undefined {
  const template = manifest as RawObject | undefined;
  const isSound = template && templateViolations(template).length === 0;
  return isSound ? builtInRulesFor(template).size?.(template) : undefined;
}
