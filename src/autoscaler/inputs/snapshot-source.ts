// An autoscaler's inputs, from the objects in a snapshot.
import { isDeepStrictEqual } from 'node:util';
import type { SnapshotFleet } from '../../karmada/fleet/snapshot/snapshot-fleet.ts';
import {
  describeRequirement,
  matches,
  requirementsOf,
  type SelectorRequirement,
} from '../../kube/labels.ts';
import { groupOf, type Resource } from '../../kube/objects.ts';
import { validateOrThrow, type Schema } from '../../kube/schema.ts';
import type { Metric } from '../calculator/metrics.ts';
import {
  externalValueSchema,
  metricValueSchema,
  podSchema,
  templateSchema,
  type Autoscaler,
} from '../schemas.ts';
import {
  CUSTOM_METRICS,
  EXTERNAL_VALUES,
  PODS,
  type Place,
  type MetricsSource,
} from './metrics-source.ts';

const sortedTerms = (selector: SelectorRequirement[]) => selector.map(describeRequirement).sort();

export class SnapshotSource implements MetricsSource {
  readonly fleet: SnapshotFleet;

  constructor(fleet: SnapshotFleet) {
    this.fleet = fleet;
  }

  async template({ metadata, spec: { scaleTargetRef: target } }: Autoscaler) {
    const type = { group: groupOf(target.apiVersion ?? ''), kind: target.kind, namespaced: true };
    const found = await this.fleet.find(type, { namespace: metadata.namespace, name: target.name });
    return found && validateOrThrow(templateSchema, found);
  }

  async target(autoscaler: Autoscaler) {
    const { spec } = (await this.template(autoscaler)) ?? {};
    return (
      spec && {
        replicas: spec.replicas ?? 1,
        selector: spec.selector && requirementsOf(spec.selector),
      }
    );
  }

  async list<T>(resource: Resource, schema: Schema<T>, place: Place): Promise<T[]> {
    const { member, namespace, selector: labels } = place;
    const objects = await this.fleet.member(member).list(resource, { namespace, labels });
    return objects.map((object) => validateOrThrow(schema, object));
  }

  async customValues({ object, name, selector }: Metric, place: Place) {
    const pods = object ? [] : await this.list(PODS, podSchema, place);
    const objectName = object?.kind === 'Namespace' ? place.namespace : object?.name;
    const names = new Set([objectName, ...pods.map(({ metadata }) => metadata.name)]);
    return this.fleet
      .member(place.member)
      .saved(CUSTOM_METRICS, place.namespace)
      .map((value) => validateOrThrow(metricValueSchema, value))
      .filter(
        ({ metric }) =>
          metric.name === name &&
          isDeepStrictEqual(
            sortedTerms(requirementsOf(metric.selector ?? {})),
            sortedTerms(selector),
          ),
      )
      .filter(({ describedObject: about }) => {
        const isHere = about.kind === 'Namespace' || about.namespace === place.namespace;
        return isHere && about.kind === (object?.kind ?? 'Pod') && names.has(about.name);
      });
  }

  async externalValues({ name, selector }: Metric, place: Place) {
    return this.fleet
      .member(place.member)
      .saved(EXTERNAL_VALUES, place.namespace)
      .filter(({ metadata }) => (metadata.namespace ?? place.namespace) === place.namespace)
      .map((value) => validateOrThrow(externalValueSchema, value))
      .filter(
        ({ metricName, metricLabels = {} }) =>
          metricName === name && matches(metricLabels, selector),
      );
  }
}
