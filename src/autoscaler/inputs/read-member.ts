// Reads a workload's pods in one member, and their samples of each metric.
import { catchFailure, Failure } from '../../base/errors.ts';
import { isDenied } from '../../karmada/fleet/member.ts';
import { PODS } from '../../kube/core-resources.ts';
import { parseDuration } from '../../kube/duration.ts';
import type { MemberInput, Sample, Samples } from '../calculator/autoscaler-input.ts';
import { total } from '../calculator/calculator-input.ts';
import { milli, type Metric } from '../calculator/metrics.ts';
import { podMetricsSchema, podSchema, type PodMetrics } from '../schemas.ts';
import { POD_METRICS, type MetricsSource, type PodScope } from './metrics-source.ts';

function resourceSamples(all: PodMetrics[], { name, container }: Metric): Samples {
  const samples: Sample[] = [];
  for (const { metadata, containers = [], timestamp = '', window = '0' } of all) {
    const counted = containers.filter((each) => !container || each.name === container);
    if (container && counted.length === 0) {
      return { samples, invalidReason: `pod ${metadata.name} has no container ${container}` };
    }
    const usages = counted.flatMap(({ usage }) => usage?.[name] ?? []);
    if (usages.length === 0 || usages.length < counted.length) continue;
    samples.push({
      pod: metadata.name,
      value: total(usages.map(milli)),
      since: Date.parse(timestamp) - parseDuration(window),
    });
  }
  return { samples };
}

// What some adapters make of NaN, as from a query that divides by zero.
const LOWEST_INT64 = -(2n ** 63n);

function adapterValue(quantity: string): bigint {
  const value = milli(quantity);
  if (value <= LOWEST_INT64) {
    throw new Failure(`the adapter gives ${quantity}, which stands for NaN`);
  }
  return value;
}

/** What the binding says of a member. */
export type Role = Pick<MemberInput, 'assigned' | 'oldCopy'>;

/** Pods are read only where the binding has a copy. */
export async function readMember(
  source: MetricsSource,
  scope: PodScope,
  metrics: Metric[],
  role: Role,
): Promise<MemberInput> {
  const hasCopy = role.assigned !== undefined || role.oldCopy !== undefined;
  let podMetrics: Promise<PodMetrics[]> | undefined;
  const samplesOf = async (metric: Metric): Promise<Samples> => {
    if (metric.type === 'Resource' || metric.type === 'ContainerResource') {
      podMetrics ??= source.list(POD_METRICS, podMetricsSchema, scope);
      return resourceSamples(await podMetrics, metric);
    }
    if (metric.type !== 'External') {
      const values = await source.customValues(metric, scope);
      return {
        samples: values.map(({ describedObject, value }) => ({
          pod: describedObject.name,
          value: adapterValue(value),
        })),
      };
    }
    const isAsked = metric.spec.member ? metric.spec.member === scope.member : hasCopy;
    const values = isAsked ? await source.externalValues(metric, scope) : [];
    return { samples: values.map(({ value }) => ({ value: adapterValue(value) })) };
  };
  const [pods, samples] = await Promise.all([
    hasCopy ? catchFailure(source.list(PODS, podSchema, scope)) : [],
    Promise.all(metrics.map((metric) => catchFailure(samplesOf(metric)))),
  ]);
  return {
    name: scope.member,
    ...role,
    isDenied: [pods, ...samples].some(isDenied),
    ...(pods instanceof Failure ? { pods: [], readError: pods.message } : { pods }),
    metrics: samples.map((each) =>
      each instanceof Failure ? { samples: [], readError: each.message } : each,
    ),
  };
}
