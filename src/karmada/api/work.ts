// A Work: the manifest that Karmada sends to one member for one binding.
import { type InferOutput } from 'valibot';
import type { Labels, SelectorRequirement } from '../../kube/labels.ts';
import { fields, listOf, mapOf, optional, text, typeAndMetadata } from '../../kube/schema.ts';
import type { Binding } from './binding.ts';

const manifest = fields({ metadata: optional(fields({ labels: optional(mapOf(text)) })) });

export const workSchema = fields({
  ...typeAndMetadata,
  spec: optional(fields({ workload: optional(fields({ manifests: optional(listOf(manifest)) })) })),
});

export type Work = InferOutput<typeof workSchema>;

/** Where the Works of a member are. */
export const executionNamespace = (cluster: string) => `karmada-es-${cluster}`;

/** Selects a binding's Works, which carry its permanent ID. */
export function workSelectorFor({ kind, metadata }: Binding): SelectorRequirement[] {
  const key = `${kind.toLowerCase()}.karmada.io/permanent-id`;
  return [{ key, operator: 'In', values: [metadata.labels?.[key] ?? ''] }];
}

export function isTerminating({ metadata }: Work): boolean {
  return metadata.deletionTimestamp !== undefined;
}

/** The labels that the object gets in the member. */
export function manifestLabels({ spec }: Work): Labels {
  return spec?.workload?.manifests?.[0]?.metadata?.labels ?? {};
}
