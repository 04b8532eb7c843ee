// A Work: the manifest that Karmada sends to one member for one binding.
import { unknown, type InferOutput } from 'valibot';
import { fieldAt, isObject, listAt, type Json, type JsonObject } from '../../base/json.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { boolean, fields, listOf, optional, typeAndMetadata } from '../../kube/schema.ts';
import type { Binding } from './binding.ts';

export const workSchema = fields({
  ...typeAndMetadata,
  spec: optional(
    fields({
      workload: optional(fields({ manifests: optional(listOf(unknown())) })),
      preserveResourcesOnDeletion: optional(boolean),
    }),
  ),
  status: optional(unknown()),
});

export type Work = InferOutput<typeof workSchema>;

/** Where the Works of a member are. */
export const executionNamespace = (cluster: string) => `karmada-es-${cluster}`;

export function clusterOfWork({ metadata }: KubeObject): string {
  return (metadata.namespace ?? '').slice(executionNamespace('').length);
}

/** The label by which a binding's Works name it. */
export function permanentIdOf({ kind, metadata }: Binding): { key: string; value: string } {
  const key = `${kind.toLowerCase()}.karmada.io/permanent-id`;
  return { key, value: metadata.labels?.[key] ?? '' };
}

export function isTerminating({ metadata }: Work): boolean {
  return metadata.deletionTimestamp !== undefined;
}

/** The object as the member gets it, after overrides. */
export function manifestOf({ spec }: Work): JsonObject | undefined {
  const [manifest] = spec?.workload?.manifests ?? [];
  return isObject(manifest) ? manifest : undefined;
}

/** The status last collected from the member. The binding drops it while the Work fails to apply. */
export function collectedStatus({ status }: Work): Json | undefined {
  return fieldAt(listAt(status, 'manifestStatuses')[0], 'status');
}
