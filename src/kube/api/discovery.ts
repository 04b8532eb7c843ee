// Asks the server which resources it has, by aggregated discovery or one group at a time.
import { apiVersionOf, type Resource } from '../objects.ts';
import type { Client } from './client.ts';
import { ApiError } from './errors.ts';

interface AggregatedGroup {
  metadata?: { name?: string };
  versions?: {
    version: string;
    resources?: {
      resource: string;
      responseKind?: { kind: string };
      scope: string;
      singularResource?: string;
      shortNames?: string[];
    }[];
  }[];
}

interface Index {
  items?: AggregatedGroup[];
  versions?: string[];
  groups?: { name: string; versions: { version: string }[] }[];
}

interface ResourceList {
  resources?: {
    name: string;
    kind: string;
    namespaced: boolean;
    singularName?: string;
    shortNames?: string[];
  }[];
}

const AGGREGATED_OR_PLAIN =
  'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json';

/** Every resource that the server has, in its order of preference. */
export async function discover(client: Client): Promise<Resource[]> {
  const found = await Promise.all(['/api', '/apis'].map((root) => discoverUnder(client, root)));
  return found.flat();
}

async function discoverUnder(client: Client, root: string): Promise<Resource[]> {
  const request = { method: 'GET', path: root, accept: AGGREGATED_OR_PLAIN } as const;
  const index = await client.call<Index>(request, "discover the server's resources");
  if (index.items) return index.items.flatMap(resourcesOfGroup);

  const groups = index.groups ?? [
    { name: '', versions: (index.versions ?? []).map((version) => ({ version })) },
  ];
  const lists = groups.flatMap(({ name, versions }) =>
    versions.map(({ version }) => listVersion(client, root, name, version)),
  );
  return (await Promise.all(lists)).flat();
}

function resourcesOfGroup({ metadata, versions = [] }: AggregatedGroup): Resource[] {
  return versions.flatMap(({ version, resources = [] }) =>
    resources.map((entry) => ({
      group: metadata?.name ?? '',
      version,
      kind: entry.responseKind?.kind ?? '',
      plural: entry.resource,
      namespaced: entry.scope === 'Namespaced',
      singular: entry.singularResource,
      shortNames: entry.shortNames,
    })),
  );
}

async function listVersion(client: Client, root: string, group: string, version: string) {
  const path = `${root}/${apiVersionOf({ group, version })}`;
  try {
    const value = await client.call<ResourceList>({ method: 'GET', path }, `discover ${path}`);
    const collections = (value.resources ?? []).filter(({ name }) => !name.includes('/'));
    return collections.map(({ name, kind, namespaced, singularName, shortNames }): Resource => {
      return { group, version, kind, plural: name, namespaced, singular: singularName, shortNames };
    });
  } catch (error) {
    // An aggregated API that is down must not hide the others.
    if (error instanceof ApiError) return [];
    throw error;
  }
}
