// Propagation policies and override policies, of both scopes.
import { unknown, type InferOutput } from 'valibot';
import { describeKey, type KubeObject } from '../../kube/objects.ts';
import {
  boolean,
  fields,
  integer,
  labelSelector,
  listOf,
  mapOf,
  optional,
  text,
  typeAndMetadata,
} from '../../kube/schema.ts';
import { DISPATCH_SUSPENSION, POLICY_SETTINGS } from './binding-schema.ts';
import { affinity } from './placement.ts';

const resourceSelector = fields({
  apiVersion: text,
  kind: text,
  namespace: optional(text),
  name: optional(text),
  labelSelector: optional(labelSelector),
});

export const policySchema = fields({
  ...typeAndMetadata,
  spec: fields({
    resourceSelectors: optional(listOf(resourceSelector)),
    ...POLICY_SETTINGS,
    association: optional(boolean),
    priority: optional(integer),
    preemption: optional(text),
    activationPreference: optional(text),
    dependentOverrides: optional(listOf(text)),
    suspension: optional(fields(DISPATCH_SUSPENSION)),
    schedulePriority: optional(fields({ priorityClassSource: text, priorityClassName: text })),
  }),
});

const imageOverrider = fields({
  predicate: optional(fields({ path: text })),
  component: text,
  operator: text,
  value: optional(text),
});

const wordsOverrider = fields({
  containerName: text,
  operator: text,
  value: optional(listOf(text)),
});
const mapOverrider = fields({ operator: text, value: optional(mapOf(text)) });
const subPatches = listOf(fields({ subPath: text, operator: text, value: optional(unknown()) }));
const fieldOverrider = fields({
  fieldPath: text,
  json: optional(subPatches),
  yaml: optional(subPatches),
});

const overriders = fields({
  imageOverrider: optional(listOf(imageOverrider)),
  commandOverrider: optional(listOf(wordsOverrider)),
  argsOverrider: optional(listOf(wordsOverrider)),
  labelsOverrider: optional(listOf(mapOverrider)),
  annotationsOverrider: optional(listOf(mapOverrider)),
  fieldOverrider: optional(listOf(fieldOverrider)),
  plaintext: optional(listOf(fields({ path: text, operator: text, value: optional(unknown()) }))),
});

const RULE = { targetCluster: optional(affinity), overriders: optional(overriders) };
const overrideRule = fields(RULE);

export const overridePolicySchema = fields({
  ...typeAndMetadata,
  spec: fields({
    resourceSelectors: optional(listOf(resourceSelector)),
    overrideRules: optional(listOf(overrideRule)),
    // The older form, of a single rule.
    ...RULE,
  }),
});

/** A PropagationPolicy or a ClusterPropagationPolicy. */
export type Policy = InferOutput<typeof policySchema>;
/** An OverridePolicy or a ClusterOverridePolicy. */
export type OverridePolicy = InferOutput<typeof overridePolicySchema>;
export type ResourceSelector = InferOutput<typeof resourceSelector>;
export type OverrideRule = InferOutput<typeof overrideRule>;
export type Overriders = InferOutput<typeof overriders>;
export type ImageOverrider = InferOutput<typeof imageOverrider>;
export type CommandArgsOverrider = InferOutput<typeof wordsOverrider>;
export type LabelAnnotationOverrider = InferOutput<typeof mapOverrider>;
export type FieldOverrider = InferOutput<typeof fieldOverrider>;

/** `PropagationPolicy shop/main`. */
export function describeObject({ kind, metadata }: KubeObject): string {
  return `${kind} ${describeKey(metadata)}`;
}

export const priorityOf = ({ spec }: Policy) => spec.priority ?? 0;
export const isLazy = ({ spec }: Policy) => spec.activationPreference === 'Lazy';

export function rulesOf({ spec }: OverridePolicy): OverrideRule[] {
  return spec.overrideRules?.length ? spec.overrideRules : [spec];
}
