// Karmada's render stage: the manifest that each cluster's Work gets.
import { Failure } from '../base/errors.ts';
import { fieldAt, withField, type JsonObject } from '../base/json.ts';
import { isWorkload, tasksOf, type Binding, type Target } from '../karmada/api/binding.ts';
import type { Cluster } from '../karmada/api/cluster.ts';
import type { OverridePolicy } from '../karmada/api/policy.ts';
import { apportion, prefersLaterNames } from '../karmada/api/webster.ts';
import { workTargetsOf } from './attach.ts';
import type { ObjectMap } from './object-map.ts';
import { applyOverrides, type AppliedRule } from './overrides/apply.ts';
import { prune } from './prune.ts';
import { UnseenRule, type Answer, type Interpreter } from './rules/interpreter.ts';
import type { Template } from './templates.ts';

/** The trace of one cluster's manifest. */
export interface Rendering {
  /** The template with this cluster's share. */
  revised: Template;
  rules: AppliedRule[];
  manifest: JsonObject;
  /** Set if the share was written by a guess, in place of a rule that cannot be run. */
  guess?: UnseenRule;
}

export interface RenderInputs {
  clusters: ReadonlyMap<string, Cluster>;
  overrides: ObjectMap<OverridePolicy>;
}

/** The clusters that keep their Work although they are no longer targets. */
export function evictingClusters(binding: Binding): string[] {
  const graceful = tasksOf(binding).filter(({ purgeMode }) => purgeMode !== 'Directly');
  return graceful.map(({ fromCluster }) => fromCluster);
}

/** For each target, if it is a Divided Job that has completions. */
function completionsOf(template: Template, { spec }: Binding, targets: Target[]): number[] {
  const completions = fieldAt(template, 'spec', 'completions');
  const isDivided = spec.placement?.replicaScheduling?.replicaSchedulingType === 'Divided';
  if (template.kind !== 'Job' || typeof completions !== 'number' || !isDivided || !spec.replicas) {
    return [];
  }
  const weights = targets.map(({ name, replicas = 0 }) => ({ name, weight: replicas }));
  return apportion(completions, weights, prefersLaterNames(template.metadata.uid));
}

/** Most rules write the share to `spec.replicas`. */
function guessRevision(template: Template, replicas: number): Template {
  const hasReplicas = typeof fieldAt(template, 'spec', 'replicas') === 'number';
  return hasReplicas ? (withField(template, ['spec', 'replicas'], replicas) as Template) : template;
}

export function renderFor(
  revised: Template,
  cluster: string,
  { clusters, overrides }: RenderInputs,
): Rendering | Failure {
  const target = clusters.get(cluster);
  if (!target) return new Failure(`there is no cluster ${cluster}`);
  const rules = applyOverrides(revised, target, overrides);
  if (rules instanceof Failure) return rules;
  return { revised, rules, manifest: prune(rules.at(-1)?.after ?? revised) };
}

/** By cluster. One that fails does not stop the others. */
export async function renderAll(
  template: Template,
  binding: Binding,
  inputs: RenderInputs,
  interpreter: Interpreter,
): Promise<Map<string, Rendering | Failure>> {
  const targets = workTargetsOf(binding);
  const completions = completionsOf(template, binding, targets);
  const revisions = new Map<number, Answer<Template>>();
  const results = new Map<string, Rendering | Failure>();
  for (const [index, { name, replicas = 0 }] of targets.entries()) {
    if (isWorkload(binding) && !revisions.has(replicas)) {
      revisions.set(replicas, await interpreter.revise(template, replicas));
    }
    const answer = revisions.get(replicas) ?? template;
    if (answer instanceof Failure) {
      results.set(name, answer);
      continue;
    }
    const guess = answer instanceof UnseenRule ? answer : undefined;
    let revised = answer instanceof UnseenRule ? guessRevision(template, replicas) : answer;
    if (completions.length > 0) {
      revised = withField(revised, ['spec', 'completions'], completions[index]) as Template;
    }
    const rendering = renderFor(revised, name, inputs);
    results.set(
      name,
      guess && !(rendering instanceof Failure) ? { ...rendering, guess } : rendering,
    );
  }
  return results;
}
