import { Failure } from '../../base/errors.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { Client } from '../../kube/api/client.ts';
import { ApiError, isNotFound } from '../../kube/api/errors.ts';
import { ListBatcher } from '../../kube/api/list-batcher.ts';
import { segment } from '../../kube/api/paths.ts';
import { describeSelector, parseSelector, type SelectorRequirement } from '../../kube/labels.ts';
import { apiVersionOf, qualifiedPlural, type Resource } from '../../kube/objects.ts';
import { validateOrThrow, type Schema } from '../../kube/schema.ts';
import { MemberGate } from '../../karmada/fleet/member-gate.ts';
import type { Metric } from '../calculator/metrics.ts';
import {
  externalValueSchema,
  metricValueSchema,
  scaleSchema,
  templateSchema,
  type Autoscaler,
  type Reference,
} from '../schemas.ts';
import {
  CUSTOM_METRICS,
  EXTERNAL_VALUES,
  type Place,
  type MetricsSource,
  type ScaleTarget,
} from './metrics-source.ts';

const MEMBER_TIME_LIMIT = 5000;

/** Names the hop that failed: Karmada's proxy, the member, or the member's metrics API. */
function traced(error: unknown, resource: Resource): unknown {
  if (!(error instanceof ApiError)) return error;
  const { status, message } = error;
  if (status === 403 && message.includes('clusters/proxy')) {
    return new Failure("Karmada's proxy refuses: this needs `get` on clusters/proxy");
  }
  if (status === 403 && message.includes('impersonate')) {
    return new Failure(
      `the member does not let karmada-impersonator act as this user: ${message.replace(/.*is forbidden: /, '')}`,
    );
  }
  if (status === 403) {
    return new Failure(
      `the member refuses: this needs \`list\` on ${qualifiedPlural(resource)} there`,
    );
  }
  if (status === 404) {
    return new Failure(`the member's ${apiVersionOf(resource)} API is not installed`);
  }
  const isProxyError = /dial tcp|error trying to reach|connection refused/.test(message);
  return new Failure(
    `${isProxyError ? "Karmada's proxy cannot reach the member" : `the member's ${apiVersionOf(resource)} API fails`}: ${message}`,
  );
}

export class LiveSource implements MetricsSource {
  readonly fleet: LiveFleet;
  private readonly signal: AbortSignal;
  private readonly gate: MemberGate;
  private readonly batcher: ListBatcher;

  constructor(fleet: LiveFleet, signal: AbortSignal) {
    this.fleet = fleet;
    this.signal = signal;
    this.batcher = new ListBatcher(fleet.clock);
    this.gate = new MemberGate(fleet.clock, signal, MEMBER_TIME_LIMIT);
  }

  async resourceOf({ apiVersion = '', kind }: Reference): Promise<Resource> {
    const resource = await this.fleet.resourceFor({ apiVersion, kind });
    if (resource) return resource;
    throw new Failure(`the control plane has no kind ${kind} in ${apiVersion || 'the core group'}`);
  }

  async scale({ metadata, spec }: Autoscaler, client = this.fleet.client, signal = this.signal) {
    const key = { namespace: metadata.namespace, name: spec.scaleTargetRef.name };
    const found = await client.find(await this.resourceOf(spec.scaleTargetRef), key, {
      subresource: 'scale',
      signal,
    });
    return found === undefined ? undefined : validateOrThrow(scaleSchema, found);
  }

  /** A custom kind's selector is part of its status, which only the members may have. */
  async target(autoscaler: Autoscaler, members: string[]): Promise<ScaleTarget | undefined> {
    const scale = await this.scale(autoscaler);
    let selector = scale?.status?.selector;
    for (const member of scale ? members : []) {
      if (selector) break;
      const read = this.inMember(member, CUSTOM_METRICS, (client, signal) =>
        this.scale(autoscaler, client, signal),
      );
      selector = (await read.catch(() => undefined))?.status?.selector;
    }
    return (
      scale && {
        replicas: scale.spec?.replicas ?? 0,
        selector: selector ? parseSelector(selector) : undefined,
      }
    );
  }

  async template({ metadata, spec }: Autoscaler) {
    const key = { namespace: metadata.namespace, name: spec.scaleTargetRef.name };
    const found = await this.fleet.find(await this.resourceOf(spec.scaleTargetRef), key);
    return found && validateOrThrow(templateSchema, found);
  }

  async list<T>(resource: Resource, schema: Schema<T>, place: Place): Promise<T[]> {
    const { member, namespace, selector } = place;
    const listBy = (labels: SelectorRequirement[]) =>
      this.inMember(member, resource, (client, signal) =>
        client.list(resource, { namespace, labelSelector: describeSelector(labels), signal }),
      );
    const collection = `${member} ${qualifiedPlural(resource)} ${namespace}`;
    const objects = await this.batcher.list(collection, selector, listBy);
    return objects.map((object) => validateOrThrow(schema, object));
  }

  async customValues(metric: Metric, place: Place) {
    const { object, name, selector } = metric;
    let subject = 'pods/*';
    if (object?.kind === 'Namespace') subject = 'metrics';
    else if (object) {
      subject = `${qualifiedPlural(await this.resourceOf(object))}/${segment(object.name)}`;
    }
    const query = {
      labelSelector: object ? undefined : describeSelector(place.selector),
      metricLabelSelector: describeSelector(selector),
    };
    return this.values(
      CUSTOM_METRICS,
      metricValueSchema,
      `${subject}/${segment(name)}`,
      query,
      place,
    );
  }

  externalValues({ name, selector }: Metric, place: Place) {
    return this.values(
      EXTERNAL_VALUES,
      externalValueSchema,
      segment(name),
      { labelSelector: describeSelector(selector) },
      place,
    );
  }

  /** Fails with the reason unless the member lets us list the resource. */
  async probe(member: string, resource: Resource, namespace = ''): Promise<void> {
    const selector = [{ key: 'kubectl-karmada-probe', operator: 'Exists' }];
    await this.list(resource, scaleSchema, { member, namespace, selector });
  }

  private values<T>(
    api: Resource,
    schema: Schema<T>,
    subject: string,
    query: Record<string, string | undefined>,
    place: Place,
  ) {
    const path = `/apis/${apiVersionOf(api)}/namespaces/${segment(place.namespace)}/${subject}`;
    return this.inMember(place.member, api, async (client, signal) => {
      const request = { method: 'GET', path, query, signal } as const;
      const answer = await client
        .call<{ items?: unknown[] }>(request, `read ${subject}`)
        .catch((error: unknown) => {
          // The API is there, and this member has no such object or series.
          if (isNotFound(error) && /could not find the metric|" not found/.test(String(error))) {
            return undefined;
          }
          throw error;
        });
      return (answer?.items ?? []).map((item) => validateOrThrow(schema, item));
    });
  }

  private inMember<T>(
    member: string,
    resource: Resource,
    read: (client: Client, signal: AbortSignal) => Promise<T>,
  ) {
    const input = this.gate.read(`${member} ${resource.group}`, (signal) =>
      read(this.fleet.member(member), signal),
    );
    return input.catch((error: unknown) => {
      throw traced(error, resource);
    });
  }
}
