import { Failure } from '../errors.ts';
import type { Client } from '../kube/api/client.ts';
import type { Connection } from '../kube/api/connect.ts';
import type { KubeObject, ObjectKey, Resource } from '../kube/objects.ts';
import { matchResource, unknownType } from '../kube/resource-names.ts';
import { RESOURCE_BINDINGS } from './resources.ts';

/** Reads a control plane's objects. */
export interface Fleet {
  /** The namespace of names that are given without one. */
  readonly namespace: string;
  resolveType(spelling: string): Promise<Resource>;
  find<T extends KubeObject>(resource: Resource, key: ObjectKey): Promise<T | undefined>;
}

export interface LiveFleet extends Fleet {
  readonly client: Client;
}

/** Reads any Kubernetes server. */
export function liveFleet(connection: Connection, warn: (message: string) => void): LiveFleet {
  const { client, catalog, endpoint } = connection;
  return {
    client,
    namespace: endpoint.namespace,
    find: (resource, key) => client.find(resource, key),
    async resolveType(spelling) {
      const found = await catalog.search((resources) => matchResource(spelling, resources, warn));
      if (found) return found;
      throw unknownType(spelling, await catalog.current(), 'the server');
    },
  };
}

/** Fails unless the server is a Karmada control plane. */
export async function requireKarmada({ catalog, endpoint, kubeconfig, client }: Connection) {
  const isKarmadas = ({ group, plural }: Resource) =>
    group === RESOURCE_BINDINGS.group && plural === RESOURCE_BINDINGS.plural;
  if (await catalog.search((resources) => resources.find(isKarmadas))) return;

  const others = [...kubeconfig.contexts].filter(([name]) => name !== endpoint.context);
  const likely = others.filter(([name, { cluster = '' }]) => {
    const names = `${name} ${cluster} ${kubeconfig.clusters.get(cluster)?.server}`;
    return /karmada/i.test(names);
  });
  const suggestions = (likely.length > 0 ? likely : others).slice(0, 5).map(([name]) => name);
  const subject = endpoint.context ? `context "${endpoint.context}"` : 'the server';
  throw new Failure(`${subject} (${client.transport.address}) is not a Karmada control plane`, {
    hint:
      suggestions.length > 0
        ? `try --context ${suggestions.join(' or --context ')}`
        : "pass Karmada's own kubeconfig with --kubeconfig",
  });
}
