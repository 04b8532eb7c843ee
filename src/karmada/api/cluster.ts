// The fields of a Cluster that we read.
import type { InferOutput } from 'valibot';
import { findCondition } from '../../kube/objects.ts';
import {
  conditions,
  fields,
  integer,
  listOf,
  mapOf,
  optional,
  quantity,
  text,
  typeAndMetadata,
} from '../../kube/schema.ts';

const amounts = optional(mapOf(quantity));

const taint = fields({ key: text, value: optional(text), effect: text, timeAdded: optional(text) });

const resourceModel = fields({
  grade: optional(integer),
  ranges: optional(listOf(fields({ name: text, min: optional(quantity) }))),
});

const resourceSummary = fields({
  allocatable: amounts,
  allocated: amounts,
  allocating: amounts,
  allocatableModelings: optional(
    listOf(fields({ grade: optional(integer), count: optional(integer) })),
  ),
});

const apiEnablement = fields({
  groupVersion: text,
  resources: optional(listOf(fields({ kind: text, name: optional(text) }))),
});

export const clusterSchema = fields({
  ...typeAndMetadata,
  spec: optional(
    fields({
      provider: optional(text),
      region: optional(text),
      zones: optional(listOf(text)),
      taints: optional(listOf(taint)),
      resourceModels: optional(listOf(resourceModel)),
    }),
  ),
  status: optional(
    fields({
      conditions: optional(conditions),
      apiEnablements: optional(listOf(apiEnablement)),
      resourceSummary: optional(resourceSummary),
    }),
  ),
});

export type Cluster = InferOutput<typeof clusterSchema>;
export type ResourceModel = InferOutput<typeof resourceModel>;
export type Taint = InferOutput<typeof taint>;

export function isReady({ status }: Cluster): boolean {
  return findCondition(status?.conditions, 'Ready')?.status === 'True';
}

/** Whether it keeps out what does not tolerate it, from a cluster or from a node. */
export const keepsOut = ({ effect }: Taint) => effect === 'NoSchedule' || effect === 'NoExecute';

export function describeTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

export function readinessChangedAt({ status }: Cluster): number | undefined {
  const time = findCondition(status?.conditions, 'Ready')?.lastTransitionTime;
  return Date.parse(time ?? '') || undefined;
}
