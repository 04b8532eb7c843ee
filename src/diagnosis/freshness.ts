// Whether a Work holds the latest change, and whether a member's report speaks of that Work.
// Karmada's conditions carry no generation, and stay true from the version before.
import { differences } from '../base/diff.ts';
import {
  fieldAt,
  isSameJson,
  textAt,
  withField,
  withoutNulls,
  type JsonObject,
} from '../base/json.ts';
import { tasksOf, type Binding } from '../karmada/api/binding.ts';
import { isAppliedOverrides } from '../karmada/api/work.ts';
import { hasHiddenValues, withoutSecretValues } from '../kube/secrets.ts';
import { prune } from '../propagation/prune.ts';
import type { Rendering } from '../propagation/render.ts';
import type { HeldWork } from '../propagation/state/state.ts';
import type { TemplateFacts } from './facts.ts';

/** The generation of the template from which a manifest, or a member's object, was made. */
export function templateGenerationIn(object: unknown): number | undefined {
  const text = textAt(object, 'metadata', 'annotations', 'resourcetemplate.karmada.io/generation');
  return text === undefined ? undefined : Number(text);
}

export function countIn(object: unknown, ...keys: string[]): number | undefined {
  const value = fieldAt(object, ...keys);
  return typeof value === 'number' ? value : undefined;
}

/** Karmada never takes these annotations off, so without them no override has ever applied. */
export function wasEverOverridden({ source }: HeldWork): boolean {
  return Object.keys(source?.metadata.annotations ?? {}).some(isAppliedOverrides);
}

/** Without the labels that an eviction has preserved, which Karmada may add. */
function comparable(manifest: JsonObject, binding: Binding): JsonObject {
  const preserved = tasksOf(binding).flatMap((task) => Object.keys(task.preservedLabelState ?? {}));
  if (preserved.length === 0) return manifest;
  return prune(
    preserved.reduce((each, key) => withField(each, ['metadata', 'labels', key]), manifest),
  );
}

export const changedPaths = (a: JsonObject, b: JsonObject) =>
  isSameJson(a, b) ? [] : differences(withoutNulls(a), withoutNulls(b)).map(({ path }) => path);

/** The fields in which a Work is not what Karmada would render now. */
export function staleFields(
  { template, binding, isStandIn }: TemplateFacts & { binding: Binding },
  manifest: JsonObject,
  rendering: Rendering | undefined,
): string[] {
  const generation = templateGenerationIn(manifest);
  const isOlder =
    !isStandIn && generation !== undefined && generation < (template.metadata.generation ?? 0);
  const byGeneration = isOlder ? ['metadata.generation'] : [];
  if (!rendering) return byGeneration;
  const wanted = hasHiddenValues(manifest)
    ? withoutSecretValues(rendering.manifest)
    : rendering.manifest;
  const stale = changedPaths(comparable(prune(manifest), binding), comparable(wanted, binding));
  if (!rendering.guess || stale.length === 0) return stale;
  // Where the share was guessed, only what the overrides write is certain.
  const overridden = changedPaths(prune(rendering.revised), rendering.manifest);
  return [...byGeneration, ...stale.filter((path) => overridden.includes(path))];
}

/** The template's generation that the member should report, if its kind reports one. */
export function isReportOlder(
  { template, isStandIn }: TemplateFacts,
  held: HeldWork | undefined,
  status: unknown,
): boolean {
  const reported = countIn(status, 'resourceTemplateGeneration');
  const wanted =
    templateGenerationIn(held?.manifest) ?? (isStandIn ? undefined : template.metadata.generation);
  return reported !== undefined && wanted !== undefined && reported < wanted;
}

export function isUnobserved(status: unknown): boolean {
  return (countIn(status, 'observedGeneration') ?? Infinity) < (countIn(status, 'generation') ?? 0);
}
