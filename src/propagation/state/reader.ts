// Fills a PropagationState from a fleet: policies and bindings at once, the rest when it is asked for.
import { groupBy } from '../../base/collections.ts';
import { Failure } from '../../base/errors.ts';
import { readStoredCustomization } from '../../interpreter/customization.ts';
import { bindingSchema } from '../../karmada/api/binding-schema.ts';
import {
  type Binding,
  bindingName,
  bindingResource,
  type Workload,
} from '../../karmada/api/binding.ts';
import { clusterSchema } from '../../karmada/api/cluster.ts';
import { overridePolicySchema, policySchema } from '../../karmada/api/policy.ts';
import { executionNamespace } from '../../karmada/api/work.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { groupKindOf, isOfKind, typeOf, type ObjectType } from '../../kube/kinds.ts';
import type { KubeObject, RawObject, Resource } from '../../kube/objects.ts';
import { validate, type Schema, validateOrThrow } from '../../kube/schema.ts';
import { defaultedOverridePolicy, defaultedPolicy } from '../admission/defaults.ts';
import { onEveryCluster } from '../attach.ts';
import { claimOn, idOfPolicy } from '../claim.ts';
import { idOf, idOfObject, type ObjectId } from '../object-map.ts';
import { bindingFor } from '../refresh.ts';
import { isTemplateKind, reachesEveryCluster } from '../templates.ts';
import { MAX_SELECTED, readHeldWorks } from './read-works.ts';
import { Gap, listInScope, missingFromSnapshot, type Scope } from './scope.ts';
import { isUnexplained, standInPolicy, standInTemplate } from './stand-ins.ts';
import { emptyState, type HeldWork, type HeldWorks, type PropagationState } from './state.ts';
import * as resources from '../../karmada/api/resources.ts';

const MANY = 2000;
const NOT_READ = { reason: 'its template was not read', hasLabels: false };

// A watched fleet gives the same objects again and again, and checking them is the larger part of a reading.
const VALIDATED = new WeakMap<RawObject, unknown>();

function validateOnce<T>(schema: Schema<T>, object: RawObject): T | Failure {
  if (!VALIDATED.has(object)) VALIDATED.set(object, validate(schema, object));
  return VALIDATED.get(object) as T | Failure;
}

export class StateReader {
  readonly fleet: Fleet;
  readonly scope: Scope;
  readonly state: PropagationState = emptyState();
  /** Karmada's own objects as they are stored, with every field. */
  readonly stored = new Map<ObjectId, RawObject>();
  /** The objects that are left out as malformed. */
  readonly failures: Failure[] = [];
  /** The Works that are being deleted, which the state leaves out. */
  readonly terminating = new Map<ObjectId, HeldWorks>();
  readonly malformedClusters: Failure[] = [];
  private readonly gaps = new Map<string, Gap>();
  private readonly kindsRead = new Set<string>();

  constructor(fleet: Fleet, scope: Scope) {
    this.fleet = fleet;
    this.scope = scope;
  }

  get isLive(): boolean {
    return this.fleet instanceof LiveFleet;
  }

  /** Why objects of the kind are missing, if they are. */
  gapIn(type: ObjectType | Resource): Gap | undefined {
    return this.gaps.get(groupKindOf('plural' in type ? typeOf(type) : type));
  }

  allGaps(): Gap[] {
    return [...this.gaps.values()];
  }

  /**
   * All but templates and Works. Until its kind is read, each binding stands in for its template.
   * Where bindings may not be listed, those of the `named` workloads will do.
   */
  async readPolicies(named: readonly Workload[] = []): Promise<this> {
    await Promise.all([
      this.readClusters(),
      this.readRules(),
      this.readBothScopes(),
      this.readBindings(named),
    ]);
    const { state } = this;
    for (const [id, binding] of state.bindings.entries()) {
      state.templates.set(id, standInTemplate(binding));
      state.standIns.set(id, NOT_READ);
      if (isUnexplained(binding, state)) {
        state.unexplainedKinds.add(groupKindOf(binding.spec.resource));
      }
    }
    this.addStandInPolicies();
    return this;
  }

  /** Whether any of the kinds was new to it. */
  async readTemplates(types: Iterable<ObjectType>): Promise<boolean> {
    const unread = [...groupBy(types, groupKindOf)].filter(([key]) => !this.kindsRead.has(key));
    for (const [key] of unread) this.kindsRead.add(key);
    await Promise.all(unread.map(([, [type]]) => this.readKind(type)));
    return unread.length > 0;
  }

  /** Those of the bindings that have none in the state yet. Where there is a gap, they stay without. */
  async readWorks(ids: Iterable<ObjectId>, { listsAll = false } = {}): Promise<void> {
    const { bindings, works } = this.state;
    const unread = [...ids].flatMap((id) => (works.get(id) ? [] : (bindings.get(id) ?? [])));
    if (unread.length === 0 || this.gapIn(resources.WORKS)) return;
    // A list of them all serves every binding, so that it is made only once.
    const wanted = unread.length > MAX_SELECTED ? bindings.values() : unread;
    const stored = wanted.filter(({ metadata }) => metadata.labels);
    const found = await readHeldWorks(this.fleet, stored, listsAll || !this.isLive);
    if (found instanceof Gap) return this.noteGap(resources.WORKS, found);
    // A file from elsewhere does not say whether it was saved with its Works.
    const isPlaced = ({ spec }: Binding) => spec.clusters?.length;
    if (
      !this.isLive &&
      stored.some(isPlaced) &&
      (await this.fleet.list(resources.WORKS)).length === 0
    ) {
      return this.noteGap(resources.WORKS, missingFromSnapshot(resources.WORKS));
    }
    for (const [binding, held] of found) {
      const id = idOf(binding.spec.resource);
      const isGoing = ([, { source }]: [string, HeldWork]) =>
        source?.metadata.deletionTimestamp !== undefined;
      const going = [...held].filter(isGoing);
      if (going.length > 0) this.terminating.set(id, new Map(going));
      if (!works.get(id)) {
        works.set(
          id,
          going.length > 0 ? new Map([...held].filter((each) => !isGoing(each))) : held,
        );
      }
    }
  }

  /** All of one member's, whether or not a binding owns them. */
  async listWorksOf(cluster: string): Promise<RawObject[]> {
    if (this.gapIn(resources.WORKS)) return [];
    const works = this.fleet.omits(resources.WORKS)
      ? missingFromSnapshot(resources.WORKS)
      : await listInScope(this.fleet, resources.WORKS, [executionNamespace(cluster)]);
    if (!(works instanceof Gap)) return works;
    this.noteGap(resources.WORKS, works);
    return [];
  }

  private noteGap(resource: Resource, gap: Gap): void {
    this.gaps.set(groupKindOf(typeOf(resource)), gap);
  }

  private async list(resource: Resource): Promise<RawObject[]> {
    const listed = await listInScope(this.fleet, resource, this.scope);
    if (!(listed instanceof Gap)) return listed;
    this.noteGap(resource, listed);
    return [];
  }

  private async listAs<T>(
    schema: Schema<T>,
    resource: Resource,
    failures = this.failures,
  ): Promise<T[]> {
    const objects = await this.list(resource);
    if (objects.length > MANY) {
      // Ahead of the rest, which must not pause, or the failures of two kinds would mingle.
      await this.fleet.meter.map(`Checking ${resource.plural}`, objects, (each) =>
        validateOnce(schema, each),
      );
    }
    return objects.flatMap((object) => {
      const valid = validateOnce(schema, object);
      if (valid instanceof Failure) failures.push(valid);
      else if (schema !== bindingSchema) this.stored.set(idOfObject(object), object);
      return valid instanceof Failure ? [] : [valid];
    });
  }

  private async readClusters(): Promise<void> {
    for (const cluster of await this.listAs(
      clusterSchema,
      resources.CLUSTERS,
      this.malformedClusters,
    )) {
      this.state.clusters.set(cluster.metadata.name, cluster);
    }
  }

  private async readRules(): Promise<void> {
    this.state.webhooks = await this.list(resources.INTERPRETER_WEBHOOKS);
    for (const object of await this.list(resources.CUSTOMIZATIONS)) {
      const { name } = object.metadata;
      this.state.customizations.set(
        name,
        readStoredCustomization(name, object, () => {}),
      );
      this.stored.set(idOfObject(object), object);
    }
  }

  private async readBothScopes(): Promise<void> {
    const { policies, overrides } = this.state;
    const isStanding = ({ metadata }: KubeObject) => !metadata.deletionTimestamp;
    const policyLists = [resources.POLICIES, resources.CLUSTER_POLICIES].map(async (resource) => {
      for (const policy of (await this.listAs(policySchema, resource)).filter(isStanding)) {
        policies.set(idOfObject(policy), defaultedPolicy(policy));
      }
    });
    const overrideKinds = [resources.OVERRIDE_POLICIES, resources.CLUSTER_OVERRIDE_POLICIES];
    const overrideLists = overrideKinds.map(async (resource) => {
      if (this.fleet.omits(resource)) this.noteGap(resource, missingFromSnapshot(resource));
      for (const policy of await this.listAs(overridePolicySchema, resource)) {
        overrides.set(idOfObject(policy), defaultedOverridePolicy(policy));
      }
    });
    await Promise.all([...policyLists, ...overrideLists]);
  }

  private async readBindings(named: readonly Workload[]): Promise<void> {
    const kinds = [resources.RESOURCE_BINDINGS];
    if (this.scope?.includes('') ?? true) kinds.push(resources.CLUSTER_RESOURCE_BINDINGS);
    const lists = await Promise.all(kinds.map((kind) => this.listAs(bindingSchema, kind)));
    const gap = this.gapIn(resources.RESOURCE_BINDINGS);
    if (gap && named.length === 0) throw new Failure(gap.reason);
    if (gap) lists.push(...(await Promise.all(named.map((each) => this.findBinding(each)))));
    for (const binding of lists.flat()) {
      this.state.bindings.set(idOf(binding.spec.resource), binding);
    }
  }

  private async findBinding({ kind, namespace, name }: Workload): Promise<Binding[]> {
    const key = { namespace, name: bindingName(kind, name) };
    const found = await this.fleet.find(bindingResource(namespace !== undefined), key);
    return found ? [validateOrThrow(bindingSchema, found)] : [];
  }

  /** On a server that lists them, a policy that is missing has been deleted. */
  private addStandInPolicies(): void {
    const { bindings, policies, standIns } = this.state;
    const idOfClaim = (binding: Binding) => {
      const claim = claimOn(binding);
      return claim && idOfPolicy(claim);
    };
    for (const [id, claimed] of groupBy(bindings.values(), idOfClaim)) {
      if (id === undefined || policies.get(id)) continue;
      const policy = standInPolicy(claimed);
      const reason = this.isLive ? this.gapIn(policy)?.reason : 'the snapshot lacks its policy';
      if (reason === undefined) continue;
      policies.set(id, policy);
      standIns.set(id, { reason, hasLabels: false });
    }
  }

  private async readKind(type: ObjectType): Promise<void> {
    const resource = isTemplateKind(type) ? await this.fleet.resourceFor(type) : undefined;
    if (!resource || (!resource.namespaced && this.scope?.includes('') === false)) return;
    if (this.fleet.omits(resource)) this.noteGap(resource, missingFromSnapshot(resource));
    const { templates, bindings, standIns, clusters } = this.state;
    for (const template of await this.list(resource)) {
      if (this.fleet.isAbridged(template)) continue;
      const id = idOfObject(template);
      templates.set(id, template);
      standIns.delete(id);
      if (!reachesEveryCluster(template)) continue;
      bindings.set(id, onEveryCluster(bindingFor(template, bindings.get(id)), clusters.keys()));
    }
    await this.describeStandIns(resource);
  }

  private async describeStandIns(resource: Resource): Promise<void> {
    const { templates, bindings, standIns } = this.state;
    const left = [...standIns.keys()]
      .flatMap((id) => bindings.get(id) ?? [])
      .filter(({ spec }) => isOfKind(spec.resource, resource));
    if (left.length === 0) return;
    if (!this.isLive && !this.gapIn(resource)) {
      this.noteGap(resource, missingFromSnapshot(resource));
    }
    const reason = this.gapIn(resource)?.reason ?? 'its template has just been deleted';
    const labels = this.isLive ? undefined : await this.fleet.workloadLabels(left);
    for (const binding of left) {
      const id = idOf(binding.spec.resource);
      templates.set(id, standInTemplate(binding, labels?.get(binding)));
      standIns.set(id, { reason, hasLabels: labels?.has(binding) ?? false });
    }
  }
}
