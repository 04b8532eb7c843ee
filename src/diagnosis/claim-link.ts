// From a template to its binding: whether a policy holds it, and has brought the binding up to date.
import { describeLocation } from '../base/errors.ts';
import { isSameJson } from '../base/json.ts';
import { listed } from '../base/text.ts';
import type { Binding } from '../karmada/api/binding.ts';
import { describeObject, isLazy, type Policy } from '../karmada/api/policy.ts';
import { isDispatchingSuspended } from '../moves/holds.ts';
import { defaultedPolicy } from '../propagation/admission/defaults.ts';
import type { Release } from '../karmada/api/releases.ts';
import { workTargetsOf } from '../propagation/attach.ts';
import { isClaimed, isClaimedBy } from '../propagation/claim.ts';
import { policiesNear } from '../propagation/near-misses.ts';
import { settingsOf } from '../propagation/refresh.ts';
import { workSettingsOf } from '../propagation/state/stand-ins.ts';
import { whyNeverPropagated } from '../propagation/templates.ts';
import type { TemplateFacts, DiagnosisContext } from './facts.ts';
import { problem, type Problem } from './problem.ts';
import { isElsewhere } from './stray-policies.ts';

const FROZEN = 'its old copies run on, and no edit reaches them';

/** It has no clusters of its own, and goes where the workloads that need it go. */
export function onlyFollows(binding: Binding | undefined): boolean {
  return (
    binding !== undefined &&
    !isClaimed(binding) &&
    !binding.spec.clusters?.length &&
    Boolean(binding.spec.requiredBy?.length)
  );
}

/** Policies of other namespaces are suggested only for a template that has no binding. */
export function nearMisses(
  { template, binding }: TemplateFacts,
  { state, strayPolicies }: DiagnosisContext,
) {
  const strays = binding ? [] : strayPolicies.filter((each) => isElsewhere(each, template));
  return policiesNear(template, [
    ...state.policies.reaching(template.metadata.namespace),
    ...strays,
  ]);
}

function noPolicy(facts: TemplateFacts, context: DiagnosisContext): Problem {
  const { template, binding } = facts;
  const never = whyNeverPropagated(template);
  if (never) return problem('NoPolicy', 'claim', `no policy can select it, since ${never}`);
  const [miss] = nearMisses(facts, context);
  const near = miss && `${describeObject(miss.subject)} ${miss.difference}`;
  if (binding?.spec.clusters?.length) {
    const hint = near ?? 'its policy was deleted or edited; restore that, or delete the workload';
    const frozen = problem('NoPolicy', 'claim', `no policy selects it any more; ${FROZEN}`, hint);
    return { ...frozen, gist: 'its old copies are frozen' };
  }
  if (near) {
    const hint = 'fix that selector, or the workload';
    return {
      ...problem('NoPolicy', 'claim', `no policy selects it; ${near}`, hint),
      gist: `a policy ${miss.difference}`,
    };
  }
  return problem(
    'NoPolicy',
    'claim',
    'no policy selects it',
    'select it in a PropagationPolicy of its namespace',
  );
}

/** Whether the binding has all that it takes from the policy. Our own holds are no part of that. */
function hasSettingsOf(policy: Policy, binding: Binding, release: Release): boolean {
  const isOverwritten = !release.combinesParentSettings && binding.spec.requiredBy?.length;
  const wanted = { ...binding, spec: { ...binding.spec, suspension: policy.spec.suspension } };
  const isSuspendedAlike = workTargetsOf(binding).every(
    ({ name }) =>
      isDispatchingSuspended(binding, name) === workSettingsOf(wanted, name).isSuspended,
  );
  const compared = (owner: Policy | Binding) => {
    const { propagateDeps, ...settings } = settingsOf(owner);
    return {
      ...settings,
      suspension: undefined,
      ...(isOverwritten && { preserveResourcesOnDeletion: undefined }),
      propagateDeps: binding.metadata.namespace && propagateDeps,
    };
  };
  // A binding from an older release, or from a hand-written file, lacks some defaults.
  const defaulted = () => defaultedPolicy({ ...policy, spec: settingsOf(binding) });
  return (
    isSuspendedAlike &&
    (isSameJson(compared(policy), compared(binding)) ||
      isSameJson(compared(policy), compared(defaulted())))
  );
}

function bindingProblem(
  { template, binding, size, ruleFailure, release }: TemplateFacts,
  policy: Policy,
): Problem | undefined {
  const name = describeObject(policy);
  if (ruleFailure) {
    const where = ruleFailure.location ? `${describeLocation(ruleFailure.location)}: ` : '';
    return problem(
      'RuleFailed',
      'binding',
      `its interpreter rule fails: ${where}${ruleFailure.message}`,
      '`interpret` runs that rule by itself',
    );
  }
  if (!isClaimedBy(template, policy)) {
    return problem('Behind', 'claim', `${name} has not claimed it yet`);
  }
  const isBound = binding !== undefined && isClaimedBy(binding, policy);
  if (isBound && hasSettingsOf(policy, binding, release)) {
    const [wanted, bound] = [size?.replicas ?? 0, binding.spec.replicas ?? 0];
    if (!size || wanted === bound) return undefined;
    return problem(
      'Behind',
      'binding',
      `it has ${wanted} replicas, and its binding still has ${bound}`,
    );
  }
  const lacks = binding
    ? 'its binding does not have the latest edit of'
    : 'it has no binding yet from';
  if (!isLazy(policy)) return problem('Behind', 'binding', `${lacks} ${name}`);
  return problem(
    'Lazy',
    'binding',
    `${lacks} ${name}, which is Lazy`,
    'any edit of the workload, even of an annotation, makes it take effect',
  );
}

export function claimProblems(facts: TemplateFacts, context: DiagnosisContext): Problem[] {
  const { decision, binding, template } = facts;
  const isUnclaimed =
    whyNeverPropagated(template) ||
    (decision ? decision.outcome === 'NoPolicy' : !(binding && isClaimed(binding)));
  if (isUnclaimed) return onlyFollows(binding) ? [] : [noPolicy(facts, context)];
  if (!decision?.policy) return [];

  const { policy } = decision;
  const name = describeObject(policy);
  if (decision.outcome === 'StaleClaim') {
    const [miss] = policiesNear(template, [policy]);
    const message = `${name} holds it, and no longer matches it${miss ? ` (it ${miss.difference})` : ''}; ${FROZEN}`;
    return [
      problem(
        'StaleClaim',
        'claim',
        message,
        "undo the workload's edit, or edit the policy's spec",
      ),
    ];
  }
  const behind = bindingProblem(facts, policy);
  if (decision.outcome === 'Claimed') return behind ? [behind] : [];
  const waits = `${name} waits for the override policy ${listed(decision.names)}, which does not exist`;
  const hint = 'create it, or take it out of dependentOverrides';
  if (!isClaimedBy(template, policy)) return [problem('NoPolicy', 'claim', waits, hint)];
  return [problem('MissingOverride', 'claim', waits, hint), ...(behind ? [behind] : [])];
}
