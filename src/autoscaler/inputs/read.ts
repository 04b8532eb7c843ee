import { Failure, catchFailure } from '../../base/errors.ts';
import { bindingSchema } from '../../karmada/api/binding-schema.ts';
import { bindingName, keyOf, type Binding } from '../../karmada/api/binding.ts';
import { listAs } from '../../karmada/fleet/fleet.ts';
import { strategyOf } from '../../karmada/api/placement.ts';
import { RESOURCE_BINDINGS } from '../../karmada/api/resources.ts';
import { sharesByName } from '../../karmada/api/targets.ts';
import { parseDuration } from '../../kube/duration.ts';
import { describeKey } from '../../kube/objects.ts';
import { compareText } from '../../base/text.ts';
import { total } from '../calculator/calculator-input.ts';
import { metricsOf, milli, type Metric } from '../calculator/metrics.ts';
import type {
  MemberInput,
  Obstacle,
  AutoscalerInput,
  Sample,
  Samples,
} from '../calculator/autoscaler-input.ts';
import {
  podMetricsSchema,
  podSchema,
  type Autoscaler,
  type PodMetrics,
  type Reference,
} from '../schemas.ts';
import { POD_METRICS, PODS, type Place, type MetricsSource } from './metrics-source.ts';

const CLUSTER_POLICY_ID = 'clusterpropagationpolicy.karmada.io/permanent-id';

export interface Lookups {
  /** Whether each member is Ready. */
  members: ReadonlyMap<string, { isReady: boolean }>;
  binding: (key: string) => Binding | undefined;
  /** The other FederatedHPAs of a namespace. */
  neighbours: (autoscaler: Autoscaler) => Autoscaler[];
  /** Whether to read what only Karmada's defects need: unbound members, and namesakes. */
  asKarmadaDoes: boolean;
}

export function isSameTarget(a: Reference, b: Reference): boolean {
  return a.kind === b.kind && a.name === b.name;
}

function resourceSamples(all: PodMetrics[], { name, container }: Metric): Samples {
  const samples: Sample[] = [];
  for (const { metadata, containers = [], timestamp = '', window = '0' } of all) {
    const counted = containers.filter((each) => !container || each.name === container);
    if (container && counted.length === 0) {
      return { samples, flaw: `pod ${metadata.name} has no container ${container}` };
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

async function readMember(
  source: MetricsSource,
  place: Place,
  metrics: Metric[],
  assigned: number | undefined,
): Promise<MemberInput> {
  let podMetrics: Promise<PodMetrics[]> | undefined;
  const samplesOf = async (metric: Metric): Promise<Samples> => {
    if (metric.type === 'Resource' || metric.type === 'ContainerResource') {
      podMetrics ??= source.list(POD_METRICS, podMetricsSchema, place);
      return resourceSamples(await podMetrics, metric);
    }
    if (metric.type !== 'External') {
      const values = await source.customValues(metric, place);
      return {
        samples: values.map(({ describedObject, value }) => ({
          pod: describedObject.name,
          value: milli(value),
        })),
      };
    }
    const isAsked = metric.spec.member
      ? metric.spec.member === place.member
      : assigned !== undefined;
    const values = isAsked ? await source.externalValues(metric, place) : [];
    return { samples: values.map(({ value }) => ({ value: milli(value) })) };
  };
  const [pods, samples] = await Promise.all([
    assigned === undefined ? [] : catchFailure(source.list(PODS, podSchema, place)),
    Promise.all(metrics.map((metric) => catchFailure(samplesOf(metric)))),
  ]);
  return {
    name: place.member,
    assigned,
    ...(pods instanceof Failure ? { pods: [], outage: pods.message } : { pods }),
    metrics: samples.map((each) =>
      each instanceof Failure ? { samples: [], outage: each.message } : each,
    ),
  };
}

/** Under one ClusterPropagationPolicy, Karmada takes the first binding of this name that it finds. */
async function namesakeClusters(
  { fleet }: MetricsSource,
  own: Binding,
): Promise<string[] | undefined> {
  const id = own.metadata.labels?.[CLUSTER_POLICY_ID];
  if (id === undefined) return undefined;
  const labels = [{ key: CLUSTER_POLICY_ID, operator: 'In', values: [id] }];
  const listed = await catchFailure(
    listAs(bindingSchema, fleet, RESOURCE_BINDINGS, undefined, labels),
  );
  const [first] = (listed instanceof Failure ? [] : listed.objects)
    .filter(({ metadata }) => metadata.name === own.metadata.name)
    .sort((a, b) => compareText(keyOf(a), keyOf(b)));
  return first && keyOf(first) !== keyOf(own)
    ? (first.spec.clusters ?? []).map(({ name }) => name)
    : undefined;
}

/** Reads all members at once. */
export async function readWorkload(
  source: MetricsSource,
  autoscaler: Autoscaler,
  lookups: Lookups,
): Promise<AutoscalerInput> {
  const {
    metadata: { namespace = '' },
    spec: { scaleTargetRef: reference },
  } = autoscaler;
  const metrics = metricsOf(autoscaler);
  const binding = lookups.binding(
    describeKey({ namespace, name: bindingName(reference.kind, reference.name) }),
  );
  const shares = sharesByName(binding?.spec.clusters ?? []);
  const target = await catchFailure(source.target(autoscaler, [...shares.keys()]));
  const isDuplicated = strategyOf(binding?.spec.placement ?? {}) === 'duplicated';
  const current = target instanceof Failure ? undefined : target?.replicas;
  const input = {
    autoscaler,
    metrics,
    current: current ?? autoscaler.status?.currentReplicas ?? 0,
    isDuplicated,
    members: [],
  };
  const blocked = (type: Obstacle['type'], reason: string, message: string) => ({
    ...input,
    obstacle: { type, reason, message },
  });

  const workload = `${reference.kind} ${reference.name}`;
  const rival = lookups
    .neighbours(autoscaler)
    .find(({ spec }) => isSameTarget(spec.scaleTargetRef, reference));
  if (!target || target instanceof Failure) {
    return blocked(
      'AbleToScale',
      'FailedGetScaleTargetRef',
      target?.message ?? `${workload} does not exist, or has no scale subresource`,
    );
  }
  if (!binding) {
    return blocked(
      'AbleToScale',
      'FailedGetBinding',
      `${workload} is not propagated by any policy`,
    );
  }
  if (rival) {
    return blocked(
      'ScalingActive',
      'AmbiguousSelector',
      `FederatedHPA ${rival.metadata.name} scales ${workload} too`,
    );
  }
  const { selector } = target;
  if (!selector?.length && shares.size > 0) {
    return blocked('ScalingActive', 'InvalidSelector', `${workload} shows no pod selector`);
  }

  const named = metrics.flatMap(({ spec }) => spec.member ?? []);
  const ready = [...lookups.members].filter(([, { isReady }]) => isReady).map(([name]) => name);
  const names = [
    ...new Set([...shares.keys(), ...named, ...(lookups.asKarmadaDoes ? ready : [])]),
  ].sort(compareText);
  const members = names.map(async (member): Promise<MemberInput> => {
    const assigned = shares.get(member);
    if (ready.includes(member)) {
      return readMember(source, { member, namespace, selector: selector ?? [] }, metrics, assigned);
    }
    const outage = lookups.members.has(member) ? 'it is not Ready' : 'there is no such cluster';
    return { name: member, assigned, outage, pods: [], metrics: [] };
  });
  const [read, namesakes] = await Promise.all([
    Promise.all(members),
    lookups.asKarmadaDoes ? namesakeClusters(source, binding) : undefined,
  ]);
  return { ...input, members: read, namesakeClusters: namesakes };
}
