// The one interface through which commands read a control plane and its members, live or offline.
import type { Clock } from '../../base/clock.ts';
import { Failure, type Warn } from '../../base/errors.ts';
import type { Meter } from '../../base/meter.ts';
import { isForbidden, isForbiddenOrNotFound } from '../../kube/api/errors.ts';
import type { ObjectType } from '../../kube/kinds.ts';
import type { Labels, SelectorRequirement } from '../../kube/labels.ts';
import {
  qualifiedPlural,
  type KubeObject,
  type ObjectKey,
  type Resource,
} from '../../kube/objects.ts';
import { partitionFailures, validate, type Partitioned, type Schema } from '../../kube/schema.ts';
import { bindingSchema, type Binding } from '../api/binding-schema.ts';
import type { Workload } from '../api/binding.ts';
import { CLUSTER_RESOURCE_BINDINGS, RESOURCE_BINDINGS } from '../api/resources.ts';
import type { KarmadaVersion } from '../api/version.ts';
import type { MemberReader } from './member.ts';

/** Objects come back raw; `validate` checks them. */
export interface Fleet {
  /** The namespace of names that are given without one. */
  readonly namespace: string;
  readonly clock: Clock;
  /** Follows long work on this fleet. */
  readonly meter: Meter;
  /** The API server's time. A snapshot has only ours. */
  serverTime(): number;
  resolveType(spelling: string): Promise<Resource>;
  /**
   * In its preferred version. Undefined when the server does not serve the kind, and a failure when
   * its group is down, so that nobody can tell. A file guesses.
   */
  resourceFor(type: ObjectType): Promise<Resource | undefined>;
  /** Whether a file was saved without the objects of this kind, so that none found means nothing. */
  omits(resource: Resource): boolean;
  /** Whether a file holds only some of this object's fields. */
  isAbridged(object: KubeObject): boolean;
  find(resource: Resource, key: ObjectKey): Promise<KubeObject | undefined>;
  /** Of every namespace, unless one is given. */
  list(
    resource: Resource,
    namespace?: string,
    labels?: SelectorRequirement[],
  ): Promise<KubeObject[]>;
  /** A workload's own object. Undefined if it, or its kind, is not there. */
  template(workload: Workload): Promise<KubeObject | undefined>;
  /** The objects of a workload's kind, in its namespace. */
  templatesLike(workload: Workload): Promise<KubeObject[]>;
  /** Makes no request, and does not check that there is such a cluster. */
  member(name: string): MemberReader;
  /** The labels of the bindings' workloads, for those whose labels can be read. */
  workloadLabels(bindings: Binding[], namespace?: string): Promise<Map<Binding, Labels>>;
  karmadaVersion(): Promise<KarmadaVersion | undefined>;
}

export async function listAs<T>(
  schema: Schema<T>,
  fleet: Fleet,
  resource: Resource,
  namespace?: string,
  labels?: SelectorRequirement[],
): Promise<Partitioned<T>> {
  const objects = await fleet.list(resource, namespace, labels);
  return partitionFailures<T>(objects.map((object) => validate(schema, object)));
}

/** The bindings of one namespace, or else all of them, the cluster-scoped ones included. */
export async function listBindings(
  fleet: Fleet,
  namespace?: string,
): Promise<Partitioned<Binding>> {
  const resources = [RESOURCE_BINDINGS, ...(namespace ? [] : [CLUSTER_RESOURCE_BINDINGS])];
  const lists = await Promise.all(resources.map((resource) => fleet.list(resource, namespace)));
  const results = await fleet.meter.map('Checking resourcebindings', lists.flat(), (object) =>
    validate(bindingSchema, object),
  );
  return partitionFailures<Binding>(results);
}

/** Why a list failed. For a forbidden one, that is the permission that it needs. */
export function describeListFailure(
  failure: Failure,
  resource: Resource,
  namespace?: string,
): string {
  if (!isForbidden(failure)) return failure.message;
  const scope = namespace ? ` in namespace ${namespace}` : ' in all namespaces';
  return `this needs \`list\` on ${qualifiedPlural(resource)}${resource.namespaced ? scope : ''}`;
}

/** Empty when the kind is not served, or, with a warning, when listing it is forbidden. */
export async function listIfPossible(
  fleet: Fleet,
  resource: Resource,
  namespace: string | undefined,
  warn: Warn,
): Promise<KubeObject[]> {
  try {
    return await fleet.list(resource, namespace);
  } catch (error) {
    if (!isForbiddenOrNotFound(error)) throw error;
    if (isForbidden(error)) warn(`you may not list ${resource.plural}, so they are left out`);
    return [];
  }
}

/** Without them every workload would seem to have nowhere to run. */
export function noClustersInFile(): Failure {
  return new Failure('the snapshot has no Clusters, so nothing can be predicted', {
    hint: 'add them with a second --snapshot, as from `kubectl get clusters -o yaml`',
  });
}
