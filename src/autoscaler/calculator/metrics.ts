// A FederatedHPA's metrics, from its spec and its annotation, and their amounts.
import { Failure } from '../../base/errors.ts';
import { describePath } from '../../base/json.ts';
import { OUR_PREFIX } from '../../karmada/api/resources.ts';
import { requirementsOf, type SelectorRequirement } from '../../kube/labels.ts';
import { describeKey } from '../../kube/objects.ts';
import { divideUp, formatQuantity, NANOS_PER_MILLI, parseQuantity } from '../../kube/quantity.ts';
import { validate, listOf } from '../../kube/schema.ts';
import { readDocuments } from '../../kube/yaml/read.ts';
import { SourceFile } from '../../kube/yaml/source.ts';
import {
  metricSpec,
  type Autoscaler,
  type MetricSpec,
  type MetricTarget,
  type Reference,
} from '../schemas.ts';

/** Karmada's webhook refuses External metrics in the spec, so they go here, as YAML or JSON. */
const EXTERNAL_METRICS = `${OUR_PREFIX}/external-metrics`;

export const EXTERNAL_IN_SPEC = `is External, and belongs in the annotation ${EXTERNAL_METRICS}`;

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

/** In thousandths, rounded up, as the HPA counts everything. */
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

function specMetric(spec: MetricSpec): Metric {
  if (spec.type === 'External' && !spec.combine && !spec.member) {
    throw new Failure(`Karmada's webhook would refuse a metric that ${EXTERNAL_IN_SPEC}`);
  }
  return metricFrom(spec);
}

function externalMetrics(text: string): Metric[] {
  const options = { warn() {}, recordsLines: false };
  const items = readDocuments(new SourceFile(EXTERNAL_METRICS, text), options).flat();
  const specs = validate(listOf(metricSpec), items);
  if (specs instanceof Failure) {
    throw new Failure(`item ${describePath(specs.path)} ${specs.problem}`);
  }
  const metrics = specs.map(metricFrom);
  // No webhook checks the annotation.
  const notPositive = metrics.find(
    ({ target }) => milli(target.averageValue ?? target.value ?? '1') <= 0n,
  );
  if (notPositive) throw new Failure(`the target of ${notPositive.name} must be above zero`);
  return metrics;
}

export function metricsOf({ metadata, spec }: Autoscaler): Metric[] {
  const read = (field: string, metrics: () => Metric[]) => {
    try {
      return metrics();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(
        `FederatedHPA ${describeKey(metadata)} is malformed: ${field}: ${error.message}`,
      );
    }
  };
  const all = [
    ...read('spec.metrics', () => (spec.metrics ?? []).map(specMetric)),
    ...read(EXTERNAL_METRICS, () =>
      externalMetrics(metadata.annotations?.[EXTERNAL_METRICS] ?? ''),
    ),
  ];
  return all.length > 0 ? all : [metricFrom(DEFAULT_METRIC)];
}

export function describeMetric({ type, name, container, object }: Metric): string {
  if (container) return `${name} of container ${container}`;
  if (object) return `${name} of ${object.kind} ${object.name}`;
  return type === 'External' ? `external ${name}` : name;
}

export const isPerPod = ({ type }: Metric) => type !== 'Object' && type !== 'External';
