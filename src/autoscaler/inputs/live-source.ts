// An autoscaler's inputs, from a control plane and its members.
import { catchFailure, Failure } from '../../base/errors.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { ListBatcher } from '../../kube/api/list-batcher.ts';
import { segment } from '../../kube/api/paths.ts';
import { describeSelector, parseSelector } from '../../kube/labels.ts';
import { qualifiedPlural, type Resource } from '../../kube/objects.ts';
import { validateOrThrow, type Schema } from '../../kube/schema.ts';
import type { Metric } from '../calculator/metrics.ts';
import {
  externalValueSchema,
  scaleSchema,
  templateSchema,
  type Autoscaler,
  type Reference,
} from '../schemas.ts';
import { CustomMetricsVersions, toMetricValue } from './custom-metrics.ts';
import {
  EXTERNAL_VALUES,
  type PodScope,
  type MetricsSource,
  type ScaleTarget,
} from './metrics-source.ts';

export class LiveSource implements MetricsSource {
  readonly fleet: LiveFleet;
  private readonly signal: AbortSignal;
  private readonly batcher: ListBatcher;
  private readonly customVersions = new CustomMetricsVersions();

  /** `batchWindow` is the milliseconds for which a list waits for others that it can join. */
  constructor(fleet: LiveFleet, signal: AbortSignal, batchWindow?: number) {
    this.fleet = fleet;
    this.signal = signal;
    this.batcher = new ListBatcher(fleet.clock, batchWindow);
  }

  async resourceOf({ apiVersion = '', kind }: Reference): Promise<Resource> {
    const resource = await this.fleet.resourceFor({ apiVersion, kind });
    if (resource) return resource;
    throw new Failure(`the control plane has no kind ${kind} in ${apiVersion || 'the core group'}`);
  }

  /** The workload's scale subresource, on the control plane or else in a member. */
  async scale({ metadata, spec }: Autoscaler, member?: string) {
    const resource = await this.resourceOf(spec.scaleTargetRef);
    const key = { namespace: metadata.namespace, name: spec.scaleTargetRef.name };
    const options = { subresource: 'scale', signal: this.signal };
    const found =
      member === undefined
        ? await this.fleet.client.find(resource, key, options)
        : await this.fleet.member(member).find(resource, key, options);
    return found === undefined ? undefined : validateOrThrow(scaleSchema, found);
  }

  /** A custom kind's selector is part of its status, which only the members may have. */
  async target(autoscaler: Autoscaler, members: string[]): Promise<ScaleTarget | undefined> {
    const scale = await this.scale(autoscaler);
    if (!scale) return undefined;
    let selector = scale.status?.selector;
    const selectorFailures = new Map<string, Failure>();
    for (const member of members) {
      if (selector) break;
      const copy = await catchFailure(this.scale(autoscaler, member));
      if (copy instanceof Failure) selectorFailures.set(member, copy);
      else selector = copy?.status?.selector;
    }
    return {
      replicas: scale.spec?.replicas ?? 0,
      selector: selector ? parseSelector(selector) : undefined,
      selectorFailures,
    };
  }

  async template({ metadata, spec }: Autoscaler) {
    const key = { namespace: metadata.namespace, name: spec.scaleTargetRef.name };
    const found = await this.fleet.find(await this.resourceOf(spec.scaleTargetRef), key);
    return found && validateOrThrow(templateSchema, found);
  }

  async list<T>(resource: Resource, schema: Schema<T>, scope: PodScope): Promise<T[]> {
    const { member, namespace, selector: labels } = scope;
    const collection = `${member} ${qualifiedPlural(resource)}`;
    const objects = await this.batcher.list(collection, { namespace, labels }, (query) =>
      this.fleet.member(member).list(resource, { ...query, signal: this.signal }),
    );
    return objects.map((object) => validateOrThrow(schema, object));
  }

  async customValues(metric: Metric, scope: PodScope) {
    const { object, name, selector } = metric;
    let subject = 'pods/*';
    if (object?.kind === 'Namespace') subject = 'metrics';
    else if (object) {
      subject = `${qualifiedPlural(await this.resourceOf(object))}/${segment(object.name)}`;
    }
    const query = {
      labelSelector: object ? undefined : describeSelector(scope.selector),
      metricLabelSelector: describeSelector(selector),
    };
    const items = await this.customVersions.read(scope.member, (api) =>
      this.items(api, `${subject}/${segment(name)}`, query, scope),
    );
    return items.map(toMetricValue);
  }

  async externalValues({ name, selector }: Metric, scope: PodScope) {
    const query = { labelSelector: describeSelector(selector) };
    const items = await this.items(EXTERNAL_VALUES, segment(name), query, scope);
    return items.map((item) => validateOrThrow(externalValueSchema, item));
  }

  private items(
    api: Resource,
    subject: string,
    query: Record<string, string | undefined>,
    { member, namespace }: PodScope,
  ): Promise<unknown[]> {
    const path = `namespaces/${segment(namespace)}/${subject}`;
    return this.fleet.member(member).itemsAt(api, { path, query, signal: this.signal });
  }
}
