// A Work: the manifest that Karmada sends to one member for one binding.
import { unknown, type InferOutput } from 'valibot';
import { oncePer } from '../../base/collections.ts';
import { fieldAt, isObject, listAt, textAt, type Json, type JsonObject } from '../../base/json.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { boolean, fields, listOf, optional, typeAndMetadata } from '../../kube/schema.ts';
import type { Binding, Workload } from './binding.ts';

export const workSchema = fields({
  ...typeAndMetadata,
  spec: optional(
    fields({
      workload: optional(fields({ manifests: optional(listOf(unknown())) })),
      suspendDispatching: optional(boolean),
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

const permanentIdLabel = oncePer((kind: string) => `${kind.toLowerCase()}.karmada.io/permanent-id`);

/** The label by which a binding's Works name it. */
export function permanentIdOf({ kind, metadata }: Binding): { key: string; value: string } {
  const key = permanentIdLabel(kind);
  return { key, value: metadata.labels?.[key] ?? '' };
}

/** Whether it is one of the annotations in which a Work quotes the overrides applied to it. */
export const isAppliedOverrides = (key: string) =>
  /^policy\.karmada\.io\/applied-.*overrides$/.test(key);

export function isTerminating({ metadata }: Work): boolean {
  return metadata.deletionTimestamp !== undefined;
}

/** The object as the member gets it, after overrides. */
export function manifestOf({ spec }: Work): JsonObject | undefined {
  const [manifest] = spec?.workload?.manifests ?? [];
  return isObject(manifest) ? manifest : undefined;
}

/** There are several where `readWorks` has found several Works in one cluster. */
export function manifestsOf(work: Work | undefined): JsonObject[] {
  return work?.spec?.workload?.manifests?.filter(isObject) ?? [];
}

/** The condition with which the member has refused its manifest, if it has. */
export function applyRefusalOf(work: object | undefined): Json | undefined {
  return listAt(work, 'status', 'conditions').find(
    (each) => textAt(each, 'type') === 'Applied' && textAt(each, 'status') === 'False',
  );
}

/** The binding that it was made for, which an override of the manifest's name does not change. */
export function bindingNamedBy(work: Work): { namespace?: string; name: string } | undefined {
  const annotation = (key: string) => textAt(manifestOf(work), 'metadata', 'annotations', key);
  const name =
    annotation('resourcebinding.karmada.io/name') ??
    annotation('clusterresourcebinding.karmada.io/name');
  if (name === undefined) return undefined;
  return { namespace: annotation('resourcebinding.karmada.io/namespace'), name };
}

/** The namespace of its template, which an override may not have left in the manifest. */
export function templateNamespaceOf(work: Work): string | undefined {
  return bindingNamedBy(work)?.namespace ?? textAt(manifestOf(work), 'metadata', 'namespace');
}

/** What a member calls the workload, since an override may rename it or change its namespace. */
export function asInMember(workload: Workload, manifest: JsonObject | undefined): Workload {
  return {
    ...workload,
    namespace: textAt(manifest, 'metadata', 'namespace') ?? workload.namespace,
    name: textAt(manifest, 'metadata', 'name') ?? workload.name,
  };
}

/** The status last collected from the member. The binding drops it while the Work fails to apply. */
export function collectedStatus({ status }: Work): Json | undefined {
  return fieldAt(listAt(status, 'manifestStatuses')[0], 'status');
}
