// A fleet that is read from a running control plane.
import type { Clock } from '../../base/clock.ts';
import { groupBy } from '../../base/collections.ts';
import { Failure, type Warn } from '../../base/errors.ts';
import { fieldAt, type JsonObject } from '../../base/json.ts';
import { Meter, type Task } from '../../base/meter.ts';
import type { Client, ListOptions } from '../../kube/api/client.ts';
import type { Connection } from '../../kube/api/connect.ts';
import { ApiError, isForbidden, isNotFound } from '../../kube/api/errors.ts';
import type { ObjectType } from '../../kube/kinds.ts';
import { describeSelector, type Labels, type SelectorRequirement } from '../../kube/labels.ts';
import {
  apiVersionOf,
  describeKey,
  groupOf,
  type KubeObject,
  type ObjectKey,
  type Resource,
} from '../../kube/objects.ts';
import { matchResource, unknownType } from '../../kube/resource-names.ts';
import type { Binding, Workload } from '../api/binding.ts';
import {
  byTaintPolicy,
  inferKarmadaVersion,
  needsTaintPolicySign,
  TAINT_POLICY,
} from '../api/infer-version.ts';
import { RESOURCE_BINDINGS } from '../api/resources.ts';
import type { KarmadaVersion } from '../api/version.ts';
import type { Fleet } from './fleet.ts';
import { LiveMember } from './live-member.ts';
import { MemberGate } from './member-gate.ts';

const BINDING_SCHEMA = 'io.karmada.work.v1alpha2.ResourceBinding';

export class LiveFleet implements Fleet {
  readonly client: Client;
  readonly namespace: string;
  readonly clock: Clock;
  readonly meter: Meter;
  readonly connection: Connection;
  readonly warn: Warn;
  private readonly memberGate: MemberGate;

  /** Without a meter, its work shows nothing. */
  constructor(connection: Connection, warn: Warn, meter?: Meter) {
    this.client = connection.client;
    this.namespace = connection.endpoint.namespace;
    this.clock = connection.client.clock;
    this.meter = meter ?? new Meter(this.clock, new AbortController().signal);
    this.connection = connection;
    this.warn = warn;
    this.memberGate = new MemberGate(this.clock);
  }

  serverTime(): number {
    return this.client.serverTime();
  }

  async resolveType(spelling: string): Promise<Resource> {
    const { discovery } = this.connection;
    const found = await discovery.search((resources) =>
      matchResource(spelling, resources, this.warn),
    );
    if (found) return found;
    const { resources, undiscovered } = await discovery.current();
    for (const { failure } of undiscovered) this.warn(failure.message);
    throw unknownType(spelling, resources, 'the server');
  }

  omits(): boolean {
    return false;
  }

  isAbridged(): boolean {
    return false;
  }

  /** In that very version. */
  async serves({ apiVersion, kind }: ObjectType): Promise<boolean> {
    const isIt = (resource: Resource) =>
      resource.kind === kind && apiVersionOf(resource) === apiVersion;
    return Boolean(await this.discovered(apiVersion, isIt));
  }

  resourceFor({ apiVersion, kind }: ObjectType) {
    const isIt = (resource: Resource) =>
      resource.kind === kind && resource.group === groupOf(apiVersion);
    return this.discovered(apiVersion, isIt);
  }

  private discovered(apiVersion: string, isIt: (resource: Resource) => boolean) {
    const { discovery } = this.connection;
    return discovery.search((resources) => resources.find(isIt), groupOf(apiVersion));
  }

  async template(workload: Workload): Promise<KubeObject | undefined> {
    const resource = await this.resourceFor(workload);
    return resource && this.find(resource, workload);
  }

  async templatesLike(workload: Workload): Promise<KubeObject[]> {
    const resource = await this.resourceFor(workload);
    return resource ? this.client.list(resource, { namespace: workload.namespace }) : [];
  }

  member(name: string): LiveMember {
    return new LiveMember(name, this.client.transport, this.memberGate);
  }

  find(resource: Resource, key: ObjectKey): Promise<KubeObject | undefined> {
    return this.client.find(resource, key);
  }

  list(
    resource: Resource,
    namespace?: string,
    labels?: SelectorRequirement[],
  ): Promise<KubeObject[]> {
    return this.listCounting(resource, { namespace, labelSelector: describeSelector(labels) });
  }

  /** Nothing shows before the first page, since until then a credential helper may be prompting. */
  private async listCounting(resource: Resource, options: ListOptions): Promise<KubeObject[]> {
    let task: Task | undefined;
    const counted = (object: KubeObject) => {
      task ??= this.meter.start(`Reading ${resource.plural}`);
      task.count();
      return object;
    };
    try {
      return (await this.client.listAs(resource, options, counted)).items;
    } finally {
      task?.end();
    }
  }

  /** One list for each kind, of metadata alone. */
  async workloadLabels(bindings: Binding[], namespace?: string): Promise<Map<Binding, Labels>> {
    const labels = new Map<Binding, Labels>();
    const kinds = groupBy(
      bindings,
      ({ spec }) => `${spec.resource.apiVersion} ${spec.resource.kind}`,
    );
    for (const ofKind of kinds.values()) {
      const resource = await this.resourceFor(ofKind[0].spec.resource);
      const templates = resource ? await this.listMetadata(resource, namespace) : [];
      const byKey = new Map(templates.map(({ metadata }) => [describeKey(metadata), metadata]));
      for (const binding of ofKind) {
        const metadata = byKey.get(describeKey(binding.spec.resource));
        if (metadata) labels.set(binding, metadata.labels ?? {});
      }
    }
    return labels;
  }

  private async listMetadata(resource: Resource, namespace?: string): Promise<KubeObject[]> {
    try {
      return await this.listCounting(resource, { namespace, metadataOnly: true });
    } catch (error) {
      if (!isForbidden(error)) throw error;
      this.warn(`you may not list ${resource.plural}, so their labels are unknown`);
      return [];
    }
  }

  /** Every user may read OpenAPI, which publishes the CRD's schema. */
  async karmadaVersion(): Promise<KarmadaVersion | undefined> {
    const path = `/openapi/v3/apis/${apiVersionOf(RESOURCE_BINDINGS)}`;
    try {
      const value = await this.client.call<JsonObject>({ method: 'GET', path }, 'read OpenAPI');
      const version = inferKarmadaVersion(fieldAt(value, 'components', 'schemas', BINDING_SCHEMA));
      if (!version || !needsTaintPolicySign(version)) return version;
      return byTaintPolicy(version, await this.serves(TAINT_POLICY));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (!isNotFound(error)) {
        this.warn(`Karmada's version is unknown, so the newest is assumed: ${error.message}`);
      }
      return undefined;
    }
  }

  /** Fails unless the server is a Karmada control plane. */
  async requireKarmada(): Promise<this> {
    const type = { apiVersion: apiVersionOf(RESOURCE_BINDINGS), kind: RESOURCE_BINDINGS.kind };
    if (await this.resourceFor(type)) return this;
    throw notKarmada(this.connection);
  }
}

function notKarmada({ endpoint, kubeconfig, client }: Connection): Failure {
  const others = [...kubeconfig.contexts].filter(([name]) => name !== endpoint.context);
  const likely = others.filter(([name, { cluster = '' }]) => {
    const names = `${name} ${cluster} ${kubeconfig.clusters.get(cluster)?.server}`;
    return /karmada/i.test(names);
  });
  const suggestions = (likely.length > 0 ? likely : others).slice(0, 5).map(([name]) => name);
  const subject = endpoint.context ? `context "${endpoint.context}"` : 'the server';
  return new Failure(`${subject} (${client.transport.address}) is not a Karmada control plane`, {
    hint:
      suggestions.length > 0
        ? `try --context ${suggestions.join(' or --context ')}`
        : "pass Karmada's own kubeconfig with --kubeconfig",
  });
}
