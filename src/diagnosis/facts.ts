// All that a diagnosis rests on: what is there, and what each stage should have made.
import { Failure } from '../base/errors.ts';
import { isClaimed, claimOn, withClaimOf } from '../propagation/claim.ts';
import type { Binding } from '../karmada/api/binding.ts';
import type { Policy } from '../karmada/api/policy.ts';
import type { Release } from '../karmada/api/releases.ts';
import type { DependencyReference } from '../propagation/attach.ts';
import { decideClaim, type ClaimDecision } from '../propagation/policy-choice.ts';
import { declaredReferences } from '../propagation/dependencies.ts';
import { idOfObject, type ObjectId } from '../propagation/object-map.ts';
import type { Size } from '../propagation/refresh.ts';
import { renderAll, type Rendering, type RenderInputs } from '../propagation/render.ts';
import { UnseenRule, type Interpreter } from '../propagation/rules/interpreter.ts';
import { NO_WORKS, type HeldWorks, type PropagationState } from '../propagation/state/state.ts';
import type { Template } from '../propagation/templates.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';

/** One reading of a fleet. */
export interface DiagnosisContext {
  state: PropagationState;
  /** Undefined where the Clusters cannot be read. */
  clusterState: ClusterState | undefined;
  /** The members in pull mode. */
  pullModeClusters: ReadonlySet<string>;
  /** One for each release that the control plane may run. */
  interpreters: [Interpreter, ...Interpreter[]];
  renderInputs: RenderInputs;
  terminating: ReadonlyMap<ObjectId, HeldWorks>;
  /** False where some override policy, or some Cluster that it may target, cannot be read. */
  knowsOverrides: boolean;
  /** Without that knowledge: the templates for which Karmada has recorded that an override fails. */
  failedOverrides?: ReadonlySet<ObjectId>;
  /** False where only the bindings that were named can be read. */
  knowsAllBindings: boolean;
  /** Those that select nothing in their namespace, and so may have been meant for another. */
  strayPolicies: readonly Policy[];
  /** A file may have been put together by hand, or from a repository. */
  isFile: boolean;
}

export interface TemplateFacts {
  id: ObjectId;
  /** The one by whose rules the stages were run. */
  release: Release;
  template: Template;
  /** Set if all that is known of the template is what its binding says. */
  isStandIn: boolean;
  binding?: Binding;
  /** Undefined where the template or its policy cannot be read. */
  decision?: ClaimDecision;
  /** Undefined where its rule cannot be run. */
  size?: Size;
  ruleFailure?: Failure;
  /** Undefined where they cannot be read. */
  works?: HeldWorks;
  terminating: HeldWorks;
  renderings?: Map<string, Rendering | Failure>;
  references: DependencyReference[];
}

function decisionFor(
  template: Template,
  binding: Binding | undefined,
  { state }: DiagnosisContext,
) {
  if (state.standIns.get(idOfObject(template))?.hasLabels === false) return undefined;
  // Something other than a policy can own a binding.
  if (binding && isClaimed(binding) && !claimOn(binding) && !claimOn(template)) return undefined;
  const decision = decideClaim(template, state);
  return decision.policy && state.standIns.has(idOfObject(decision.policy)) ? undefined : decision;
}

export async function factsOf(
  id: ObjectId,
  stored: Template,
  context: DiagnosisContext,
  interpreter: Interpreter,
): Promise<TemplateFacts> {
  const { state, renderInputs, isFile } = context;
  const binding = state.bindings.get(id);
  const template = isFile && binding && !claimOn(stored) ? withClaimOf(stored, binding) : stored;
  const isStandIn = state.standIns.has(id);
  const facts: TemplateFacts = {
    id,
    release: interpreter.release,
    template,
    isStandIn,
    binding,
    decision: decisionFor(template, binding, context),
    works: state.works.get(id),
    terminating: context.terminating.get(id) ?? NO_WORKS,
    references: binding ? declaredReferences(binding) : [],
  };
  if (isStandIn) return facts;

  const size = await interpreter.size(template, Boolean(binding?.spec.components?.length));
  if (size instanceof Failure) facts.ruleFailure = size;
  else if (!(size instanceof UnseenRule)) facts.size = size ?? {};
  if (!binding) return facts;
  const references = await interpreter.dependencies(template);
  if (Array.isArray(references)) facts.references = references;
  else if (references instanceof Failure && binding.spec.propagateDeps) {
    facts.ruleFailure ??= references;
  }
  facts.renderings = await renderAll(template, binding, renderInputs, interpreter);
  return facts;
}
