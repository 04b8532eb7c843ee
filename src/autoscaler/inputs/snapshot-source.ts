// An autoscaler's inputs, from the objects in a snapshot.
import { isDeepStrictEqual } from 'node:util';
import { catchFailure, Failure } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import { SCALE } from '../../karmada/fleet/snapshot/format.ts';
import type { SnapshotFleet } from '../../karmada/fleet/snapshot/snapshot-fleet.ts';
import { PODS } from '../../kube/core-resources.ts';
import {
  describeRequirement,
  matches,
  requirementsOf,
  type LabelSelector,
  type SelectorRequirement,
} from '../../kube/labels.ts';
import { groupOf, type Resource } from '../../kube/objects.ts';
import { validateOrThrow, type Schema } from '../../kube/schema.ts';
import type { Metric } from '../calculator/metrics.ts';
import { externalValueSchema, podSchema, templateSchema, type Autoscaler } from '../schemas.ts';
import { toMetricValue } from './custom-metrics.ts';
import {
  CUSTOM_METRICS,
  EXTERNAL_VALUES,
  type MetricsSource,
  type PodScope,
  type ScaleTarget,
} from './metrics-source.ts';

const sortedTerms = (selector: SelectorRequirement[]) => selector.map(describeRequirement).sort();

function isSameSelector(saved: LabelSelector, selector: SelectorRequirement[]): boolean {
  return isDeepStrictEqual(sortedTerms(requirementsOf(saved)), sortedTerms(selector));
}

export function workloadOf({ metadata, spec: { scaleTargetRef: target } }: Autoscaler) {
  return {
    type: { group: groupOf(target.apiVersion ?? ''), kind: target.kind, namespaced: true },
    key: { namespace: metadata.namespace, name: target.name },
  };
}

export class SnapshotSource implements MetricsSource {
  readonly fleet: SnapshotFleet;

  constructor(fleet: SnapshotFleet) {
    this.fleet = fleet;
  }

  async template(autoscaler: Autoscaler) {
    const { type, key } = workloadOf(autoscaler);
    const found = await this.fleet.find(type, key);
    const scale = parseJson(found?.metadata.annotations?.[SCALE] ?? '');
    return found && validateOrThrow(templateSchema, scale ? { ...found, spec: scale } : found);
  }

  /** A selector that a member gave was saved in the template, so members only repeat failures. */
  async target(autoscaler: Autoscaler, members: string[]): Promise<ScaleTarget | undefined> {
    const { spec } = (await this.template(autoscaler)) ?? {};
    if (!spec) return undefined;
    const selector = requirementsOf(spec.selector ?? {});
    const selectorFailures = new Map<string, Failure>();
    const { type, key } = workloadOf(autoscaler);
    for (const member of selector.length === 0 ? members : []) {
      const copy = await catchFailure(this.fleet.member(member).find(type, key));
      if (copy instanceof Failure) selectorFailures.set(member, copy);
    }
    return { replicas: spec.replicas ?? 1, selector, selectorFailures };
  }

  async list<T>(resource: Resource, schema: Schema<T>, scope: PodScope): Promise<T[]> {
    const { member, namespace, selector: labels } = scope;
    const objects = await this.fleet.member(member).list(resource, { namespace, labels });
    return objects.map((object) => validateOrThrow(schema, object));
  }

  async customValues({ object, name, selector }: Metric, scope: PodScope) {
    const pods = object ? [] : await this.list(PODS, podSchema, scope);
    const objectName = object?.kind === 'Namespace' ? scope.namespace : object?.name;
    const names = new Set([objectName, ...pods.map(({ metadata }) => metadata.name)]);
    return this.fleet
      .member(scope.member)
      .saved(CUSTOM_METRICS, scope.namespace)
      .map(toMetricValue)
      .filter(
        ({ metric }) => metric.name === name && isSameSelector(metric.selector ?? {}, selector),
      )
      .filter(({ describedObject: about }) => {
        const isHere = about.kind === 'Namespace' || about.namespace === scope.namespace;
        return isHere && about.kind === (object?.kind ?? 'Pod') && names.has(about.name);
      });
  }

  async externalValues({ name, selector }: Metric, scope: PodScope) {
    return this.fleet
      .member(scope.member)
      .saved(EXTERNAL_VALUES, scope.namespace)
      .filter(({ metadata }) => (metadata.namespace ?? scope.namespace) === scope.namespace)
      .map((value) => validateOrThrow(externalValueSchema, value))
      .filter(({ metricName }) => metricName === name)
      .filter(({ selector: answered, metricLabels = {} }) =>
        answered ? isSameSelector(answered, selector) : matches(metricLabels, selector),
      );
  }
}
