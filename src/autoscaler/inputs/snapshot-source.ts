import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../base/errors.ts';
import { textAt } from '../../base/json.ts';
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

/** A read that failed while a snapshot was taken is saved as a Status, named by `failureName`. */
export const SAVED_FAILURES = { group: '', kind: 'Status' };

export function failureName({ group, kind }: Resource): string {
  return `${kind}.${group}`;
}

const spelled = (selector: SelectorRequirement[]) => selector.map(describeRequirement).sort();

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
    return this.saved(resource, place)
      .filter(
        ({ metadata }) =>
          metadata.namespace === place.namespace && matches(metadata.labels ?? {}, place.selector),
      )
      .map((object) => validateOrThrow(schema, object));
  }

  async customValues({ object, name, selector }: Metric, place: Place) {
    const pods = object ? [] : await this.list(PODS, podSchema, place);
    const objectName = object?.kind === 'Namespace' ? place.namespace : object?.name;
    const names = new Set([objectName, ...pods.map(({ metadata }) => metadata.name)]);
    return this.saved(CUSTOM_METRICS, place)
      .map((value) => validateOrThrow(metricValueSchema, value))
      .filter(
        ({ metric }) =>
          metric.name === name &&
          isDeepStrictEqual(spelled(requirementsOf(metric.selector ?? {})), spelled(selector)),
      )
      .filter(({ describedObject: about }) => {
        const isHere = about.kind === 'Namespace' || about.namespace === place.namespace;
        return isHere && about.kind === (object?.kind ?? 'Pod') && names.has(about.name);
      });
  }

  async externalValues({ name, selector }: Metric, place: Place) {
    return this.saved(EXTERNAL_VALUES, place)
      .filter(({ metadata }) => (metadata.namespace ?? place.namespace) === place.namespace)
      .map((value) => validateOrThrow(externalValueSchema, value))
      .filter(
        ({ metricName, metricLabels = {} }) =>
          metricName === name && matches(metricLabels, selector),
      );
  }

  private saved(resource: Resource, { member, namespace }: Place) {
    const failure = this.fleet
      .fromMember(member, SAVED_FAILURES)
      .find(
        ({ metadata }) =>
          metadata.name === failureName(resource) && metadata.namespace === namespace,
      );
    if (failure) throw new Failure(textAt(failure, 'message') ?? 'it could not be read');
    return this.fleet.fromMember(member, resource);
  }
}
