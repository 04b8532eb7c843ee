// The interface through which an autoscaler's inputs are read, and the resources that hold them.
import type { InferOutput } from 'valibot';
import type { Failure } from '../../base/errors.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import type { SelectorRequirement } from '../../kube/labels.ts';
import type { Resource } from '../../kube/objects.ts';
import type { Schema } from '../../kube/schema.ts';
import type { Metric } from '../calculator/metrics.ts';
import type * as schemas from '../schemas.ts';

const namespaced = (group: string, version: string, kind: string, plural: string): Resource => {
  return { group, version, kind, plural, namespaced: true };
};

export const CRON_AUTOSCALERS = {
  ...AUTOSCALERS,
  kind: 'CronFederatedHPA',
  plural: 'cronfederatedhpas',
};
export const MEMBER_AUTOSCALERS = namespaced(
  'autoscaling',
  'v2',
  'HorizontalPodAutoscaler',
  'horizontalpodautoscalers',
);
export const POD_METRICS = namespaced('metrics.k8s.io', 'v1beta1', 'PodMetrics', 'pods');
export const CUSTOM_METRICS = namespaced(
  'custom.metrics.k8s.io',
  'v1beta2',
  'MetricValue',
  'metrics',
);
export const EXTERNAL_VALUES = namespaced(
  'external.metrics.k8s.io',
  'v1beta1',
  'ExternalMetricValue',
  'metrics',
);

/** A workload's pods in one member. */
export interface PodScope {
  member: string;
  namespace: string;
  selector: SelectorRequirement[];
}

export interface ScaleTarget {
  replicas: number;
  /** Absent when neither the control plane's copy nor a member's shows one. */
  selector?: SelectorRequirement[];
  /** The members that could not be asked for the selector. */
  selectorFailures: Map<string, Failure>;
}

/** Where an autoscaler's inputs come from: a control plane and its cluster proxy, or files. */
export interface MetricsSource {
  readonly fleet: Fleet;
  /** Undefined when the workload does not exist. */
  target(autoscaler: schemas.Autoscaler, members: string[]): Promise<ScaleTarget | undefined>;
  template(
    autoscaler: schemas.Autoscaler,
  ): Promise<InferOutput<typeof schemas.templateSchema> | undefined>;
  list<T>(resource: Resource, schema: Schema<T>, scope: PodScope): Promise<T[]>;
  customValues(metric: Metric, scope: PodScope): Promise<schemas.MetricValue[]>;
  externalValues(
    metric: Metric,
    scope: PodScope,
  ): Promise<InferOutput<typeof schemas.externalValueSchema>[]>;
}
