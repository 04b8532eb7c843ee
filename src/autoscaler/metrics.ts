import { Failure } from '../errors.ts';
import { OUR_PREFIX } from '../karmada/resources.ts';
import { requirementsOf, type SelectorRequirement } from '../kube/labels.ts';
import { divideUp, formatQuantity, NANOS_PER_MILLI, parseQuantity } from '../kube/quantity.ts';
import { conformOrThrow, fields, listOf } from '../kube/shape.ts';
import { readDocuments } from '../kube/yaml/read.ts';
import { SourceFile } from '../kube/yaml/source.ts';
import {
  metricSpec,
  type Autoscaler,
  type MetricSpec,
  type MetricTarget,
  type Reference,
} from './shapes.ts';

/** Karmada's webhook refuses External metrics in the spec, so they go here, as YAML or JSON. */
export const EXTERNAL_METRICS = `${OUR_PREFIX}/external-metrics`;

/** A metric of any type, in one form. */
export interface Metric {
  spec: MetricSpec;
  type: MetricSpec['type'];
  /** The resource's name, or the metric's. */
  name: string;
  target: MetricTarget;
  selector: SelectorRequirement[];
  container?: string;
  object?: Reference;
}

const DEFAULT_METRIC: MetricSpec = {
  type: 'Resource',
  resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } },
};

export function milli(quantity: string): bigint {
  return divideUp(parseQuantity(quantity).nanos, NANOS_PER_MILLI);
}

export function formatMilli(amount: bigint): string {
  return formatQuantity({ nanos: amount * NANOS_PER_MILLI, format: 'decimal' });
}

/** For people: memory in whole MiB, and anything else to the milli-unit. */
export function describeAmount(name: string, amount: bigint): string {
  const mebibytes = amount / 1000n / 2n ** 20n;
  return name === 'memory' && mebibytes > 0n ? `${mebibytes}Mi` : formatMilli(amount);
}

/** The field of a metric's spec, and of its status, that holds its source. */
export function sourceField(type: Metric['type']) {
  const field = type.charAt(0).toLowerCase() + type.slice(1);
  return field as 'resource' | 'containerResource' | 'pods' | 'object' | 'external';
}

function metricFrom(spec: MetricSpec): Metric {
  const source = spec[sourceField(spec.type)];
  if (!source) throw new Failure(`a ${spec.type} metric needs the field ${sourceField(spec.type)}`);
  if (spec.type === 'External' && Boolean(spec.combine) === Boolean(spec.member)) {
    throw new Failure(
      'an External metric needs either `combine: sum`, `combine: max` or `member: NAME`',
    );
  }
  const { name, selector = {} } = 'metric' in source ? source.metric : { name: source.name };
  return {
    spec,
    type: spec.type,
    name,
    target: source.target,
    selector: requirementsOf(selector),
    container: 'container' in source ? source.container : undefined,
    object: 'describedObject' in source ? source.describedObject : undefined,
  };
}

function externalSpecs(autoscaler: Autoscaler): MetricSpec[] {
  const text = autoscaler.metadata.annotations?.[EXTERNAL_METRICS];
  if (text === undefined) return [];
  const listed = readDocuments(new SourceFile(EXTERNAL_METRICS, text), {
    warn() {},
    recordsLines: false,
  }).flat();
  const shape = fields({ [EXTERNAL_METRICS]: listOf(metricSpec) });
  return conformOrThrow(shape, { ...autoscaler, [EXTERNAL_METRICS]: listed })[EXTERNAL_METRICS];
}

export function metricsOf(autoscaler: Autoscaler): Metric[] {
  const specs = [...(autoscaler.spec.metrics ?? []), ...externalSpecs(autoscaler)];
  return (specs.length > 0 ? specs : [DEFAULT_METRIC]).map(metricFrom);
}

export function describeMetric({ type, name, container, object }: Metric): string {
  if (container) return `${name} of container ${container}`;
  if (object) return `${name} of ${object.kind} ${object.name}`;
  return type === 'External' ? `external ${name}` : name;
}

export const isPerPod = ({ type }: Metric) => type !== 'Object' && type !== 'External';
