// Karmada's render stage: the manifest that each cluster's Work gets.
import { oncePer } from '../base/collections.ts';
import { Failure } from '../base/errors.ts';
import { fieldAt, withField, type JsonObject } from '../base/json.ts';
import { isWorkload, tasksOf, type Binding } from '../karmada/api/binding.ts';
import type { Cluster } from '../karmada/api/cluster.ts';
import type { OverridePolicy } from '../karmada/api/policy.ts';
import type { Release } from '../karmada/api/releases.ts';
import { workTargetsOf } from './attach.ts';
import { completionsOf } from './completions.ts';
import type { ObjectMap } from './object-map.ts';
import { applyOverrides, sharingResults, type AppliedRule } from './overrides/apply.ts';
import { prune } from './prune.ts';
import { UnseenRule, type RuleAnswer, type Interpreter } from './rules/interpreter.ts';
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
export function evictingClusters(binding: Binding, release: Release): string[] {
  const direct = release.hasOldPurgeModes ? ['Directly', 'Immediately'] : ['Directly'];
  const graceful = tasksOf(binding).filter(({ purgeMode = '' }) => !direct.includes(purgeMode));
  return graceful.map(({ fromCluster }) => fromCluster);
}

/** Whether each Work gets its cluster's share in place of the template's count. */
export function isRevised(binding: Binding, release: Release): boolean {
  return release.revisesWithoutReplicas ? isWorkload(binding) : Boolean(binding.spec.replicas);
}

/** Most rules write the share to `spec.replicas`. */
function guessRevision(template: Template, replicas: number): Template {
  const hasReplicas = typeof fieldAt(template, 'spec', 'replicas') === 'number';
  return hasReplicas ? (withField(template, ['spec', 'replicas'], replicas) as Template) : template;
}

/** Clusters with the same share and the same overrides get one manifest between them. */
function rendererFor({ clusters, overrides }: RenderInputs, release: Release) {
  const apply = sharingResults();
  const pruned = oncePer(prune);
  return (revised: Template, cluster: string): Rendering | Failure => {
    const target = clusters.get(cluster);
    if (!target) return new Failure(`there is no cluster ${cluster}`);
    const rules = applyOverrides(revised, target, overrides, release, apply);
    if (rules instanceof Failure) return rules;
    return { revised, rules, manifest: pruned(rules.at(-1)?.after ?? revised) };
  };
}

/** By cluster, as the interpreter's release does it. One that fails does not stop the others. */
export async function renderAll(
  template: Template,
  binding: Binding,
  inputs: RenderInputs,
  interpreter: Interpreter,
): Promise<Map<string, Rendering | Failure>> {
  const { release } = interpreter;
  const targets = workTargetsOf(binding);
  const completions = completionsOf(template, binding, release);
  const render = rendererFor(inputs, release);
  const revisions = new Map<number, RuleAnswer<Template>>();
  const results = new Map<string, Rendering | Failure>();
  for (const [index, { name, replicas = 0 }] of targets.entries()) {
    if (isRevised(binding, release) && !revisions.has(replicas)) {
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
    const rendering = render(revised, name);
    results.set(
      name,
      guess && !(rendering instanceof Failure) ? { ...rendering, guess } : rendering,
    );
  }
  return results;
}
