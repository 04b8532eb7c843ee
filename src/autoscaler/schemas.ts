// The fields that the autoscaler reads. A snapshot saves no others of a member's objects.
import { picklist, unknown, type InferOutput } from 'valibot';
import {
  conditions,
  fields,
  integer,
  labelSelector,
  listOf,
  mapOf,
  optional,
  quantity,
  replicaCount,
  text,
  timestamp,
  typeAndMetadata,
} from '../kube/schema.ts';

export const reference = fields({ apiVersion: optional(text), kind: text, name: text });
const metricId = fields({ name: text, selector: optional(labelSelector) });
const target = fields({
  type: text,
  value: optional(quantity),
  averageValue: optional(quantity),
  averageUtilization: optional(integer),
});

export const metricSpec = fields({
  type: picklist(
    ['Resource', 'ContainerResource', 'Pods', 'Object', 'External'],
    'a type of metric',
  ),
  resource: optional(fields({ name: text, target })),
  containerResource: optional(fields({ name: text, container: text, target })),
  pods: optional(fields({ metric: metricId, target })),
  object: optional(fields({ metric: metricId, describedObject: reference, target })),
  external: optional(fields({ metric: metricId, target })),
  combine: optional(picklist(['sum', 'max'], 'sum or max')),
  member: optional(text),
});

const scalingRules = fields({
  stabilizationWindowSeconds: optional(integer),
  selectPolicy: optional(text),
  policies: optional(listOf(fields({ type: text, value: integer, periodSeconds: integer }))),
  tolerance: optional(quantity),
});

export const autoscalerSchema = fields({
  ...typeAndMetadata,
  spec: fields({
    scaleTargetRef: reference,
    minReplicas: optional(replicaCount),
    maxReplicas: replicaCount,
    metrics: optional(listOf(metricSpec)),
    behavior: optional(
      fields({ scaleUp: optional(scalingRules), scaleDown: optional(scalingRules) }),
    ),
  }),
  status: optional(
    fields({
      observedGeneration: optional(integer),
      currentReplicas: optional(integer),
      desiredReplicas: optional(integer),
      lastScaleTime: optional(text),
      currentMetrics: optional(unknown()),
      conditions: optional(conditions),
    }),
  ),
});

const containers = listOf(
  fields({
    name: text,
    restartPolicy: optional(text),
    resources: optional(
      fields({ requests: optional(mapOf(quantity)), limits: optional(mapOf(quantity)) }),
    ),
  }),
);
const podSpec = fields({ containers: optional(containers), initContainers: optional(containers) });
const memberMetadata = fields({
  name: text,
  namespace: optional(text),
  labels: optional(mapOf(text)),
  deletionTimestamp: optional(text),
});

export const podSchema = fields({
  metadata: memberMetadata,
  spec: podSpec,
  status: optional(
    fields({
      phase: optional(text),
      startTime: optional(timestamp),
      conditions: optional(
        listOf(fields({ type: text, status: text, lastTransitionTime: optional(timestamp) })),
      ),
    }),
  ),
});

export const podMetricsSchema = fields({
  metadata: memberMetadata,
  timestamp: optional(timestamp),
  window: optional(text),
  containers: optional(listOf(fields({ name: text, usage: optional(mapOf(quantity)) }))),
});

const describedObject = fields({ kind: text, name: text, namespace: optional(text) });

export const metricValueSchema = fields({ describedObject, metric: metricId, value: quantity });

/** v1beta1 has the metric's name and selector at the top. */
export const metricValueV1beta1Schema = fields({
  describedObject,
  metricName: text,
  selector: optional(labelSelector),
  value: quantity,
});

export const externalValueSchema = fields({
  metricName: text,
  metricLabels: optional(mapOf(text)),
  /** Only in a snapshot: the selector that this value answered. */
  selector: optional(labelSelector),
  value: quantity,
});

export const scalerSchema = fields({
  metadata: memberMetadata,
  spec: fields({ scaleTargetRef: reference }),
});

export const templateSchema = fields({
  metadata: memberMetadata,
  spec: fields({
    replicas: optional(replicaCount),
    selector: optional(labelSelector),
    template: optional(fields({ spec: optional(podSpec) })),
  }),
});

export const scaleSchema = fields({
  ...typeAndMetadata,
  spec: optional(fields({ replicas: optional(replicaCount) })),
  status: optional(fields({ selector: optional(text) })),
});

export type Autoscaler = InferOutput<typeof autoscalerSchema>;
export type MetricSpec = InferOutput<typeof metricSpec>;
export type MetricTarget = InferOutput<typeof target>;
export type ScalingRules = InferOutput<typeof scalingRules>;
export type Pod = InferOutput<typeof podSchema>;
export type PodSpec = InferOutput<typeof podSpec>;
export type PodMetrics = InferOutput<typeof podMetricsSchema>;
export type MetricValue = InferOutput<typeof metricValueSchema>;
export type Reference = InferOutput<typeof reference>;
export type OtherScaler = InferOutput<typeof scalerSchema>;
