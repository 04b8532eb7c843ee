// Objects by kind, namespace and name, with those of one namespace at hand.
import type { Workload } from '../karmada/api/binding.ts';
import { groupKindOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';

/** `shop/Deployment.apps/web`. A cluster-scoped object's begins with the slash. */
export type ObjectId = string;

export function idOf(reference: Workload): ObjectId {
  return `${reference.namespace ?? ''}/${groupKindOf(reference)}/${reference.name}`;
}

export function idOfObject({ apiVersion, kind, metadata }: KubeObject): ObjectId {
  return idOf({ apiVersion, kind, namespace: metadata.namespace, name: metadata.name });
}

export const namespaceIn = (id: ObjectId) => id.slice(0, id.indexOf('/'));

export class ObjectMap<T> {
  private readonly namespaces = new Map<string, Map<ObjectId, T>>();

  get(id: ObjectId): T | undefined {
    return this.namespaces.get(namespaceIn(id))?.get(id);
  }

  /** `undefined` removes it. */
  set(id: ObjectId, value: T | undefined): void {
    const namespace = namespaceIn(id);
    const objects = this.namespaces.get(namespace) ?? new Map<ObjectId, T>();
    this.namespaces.set(namespace, objects);
    if (value === undefined) objects.delete(id);
    else objects.set(id, value);
  }

  /** Of one namespace, where '' holds the cluster-scoped ones; or else of all. */
  entries(namespace?: string): [ObjectId, T][] {
    if (namespace !== undefined) return [...(this.namespaces.get(namespace) ?? [])];
    return [...this.namespaces.values()].flatMap((objects) => [...objects]);
  }

  values(namespace?: string): T[] {
    if (namespace !== undefined) return [...(this.namespaces.get(namespace)?.values() ?? [])];
    return [...this.namespaces.values()].flatMap((objects) => [...objects.values()]);
  }

  /** The cluster-scoped ones, and then those of the namespace. */
  reaching(namespace: string | undefined): T[] {
    return namespace ? [...this.values(''), ...this.values(namespace)] : this.values('');
  }

  copy(): ObjectMap<T> {
    const copy = new ObjectMap<T>();
    for (const [namespace, objects] of this.namespaces) {
      copy.namespaces.set(namespace, new Map(objects));
    }
    return copy;
  }
}
