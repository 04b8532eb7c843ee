// An autoscaler's inputs, from the objects in a snapshot.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../base/collections.ts';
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
import { groupOf, type RawObject, type Resource } from '../../kube/objects.ts';
import { validateOrThrow, type Schema } from '../../kube/schema.ts';
import type { Metric } from '../calculator/metrics.ts';
import { externalValueSchema, podSchema, templateSchema, type Autoscaler } from '../schemas.ts';
import { toMetricValue } from './custom-metrics.ts';
import { LabelIndex } from './label-index.ts';
import {
  CUSTOM_METRICS,
  EXTERNAL_VALUES,
  type MetricsSource,
  type PodScope,
  type ScaleTarget,
} from './metrics-source.ts';
import { SavedIndex } from './saved-index.ts';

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

const byNamespace = (objects: RawObject[]) =>
  groupBy(objects, ({ metadata }) => metadata.namespace);

function byNamespaceAndLabel(objects: RawObject[]) {
  return new Map([...byNamespace(objects)].map(([name, own]) => [name, new LabelIndex(own)]));
}

const describedKey = (kind: string, namespace: string | undefined, name: string | undefined) =>
  JSON.stringify(kind === 'Namespace' ? [kind, name] : [kind, namespace, name]);

function byDescribedObject(objects: RawObject[]) {
  return groupBy(objects.map(toMetricValue), ({ describedObject: { kind, namespace, name } }) =>
    describedKey(kind, namespace, name),
  );
}

export class SnapshotSource implements MetricsSource {
  readonly fleet: SnapshotFleet;
  private readonly listed: SavedIndex<ReturnType<typeof byNamespaceAndLabel>>;
  private readonly custom: SavedIndex<ReturnType<typeof byDescribedObject>>;
  private readonly external: SavedIndex<ReturnType<typeof byNamespace>>;

  constructor(fleet: SnapshotFleet) {
    this.fleet = fleet;
    this.listed = new SavedIndex(fleet, byNamespaceAndLabel);
    this.custom = new SavedIndex(fleet, byDescribedObject);
    this.external = new SavedIndex(fleet, byNamespace);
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
    const objects =
      this.listed.of(resource, scope).get(scope.namespace)?.select(scope.selector) ?? [];
    return objects.map((object) => validateOrThrow(schema, object));
  }

  async customValues({ object, name, selector }: Metric, scope: PodScope) {
    const pods = object ? [] : await this.list(PODS, podSchema, scope);
    const objectName = object?.kind === 'Namespace' ? scope.namespace : object?.name;
    const names = object ? [objectName] : pods.map(({ metadata }) => metadata.name);
    const values = this.custom.of(CUSTOM_METRICS, scope);
    return names
      .flatMap(
        (each) => values.get(describedKey(object?.kind ?? 'Pod', scope.namespace, each)) ?? [],
      )
      .filter(
        ({ metric }) => metric.name === name && isSameSelector(metric.selector ?? {}, selector),
      );
  }

  async externalValues({ name, selector }: Metric, scope: PodScope) {
    const values = this.external.of(EXTERNAL_VALUES, scope);
    // A value without a namespace holds for all.
    return [scope.namespace, undefined]
      .flatMap((namespace) => values.get(namespace) ?? [])
      .map((value) => validateOrThrow(externalValueSchema, value))
      .filter(({ metricName }) => metricName === name)
      .filter(({ selector: answered, metricLabels = {} }) =>
        answered ? isSameSelector(answered, selector) : matches(metricLabels, selector),
      );
  }
}
