// Asks the server which resources it has, by aggregated discovery or one group at a time.
import { apiVersionOf, type Resource } from '../objects.ts';
import type { Client } from './client.ts';
import { ApiError, isForbiddenOrNotFound, Unreachable } from './errors.ts';

interface AggregatedGroup {
  metadata?: { name?: string };
  versions?: {
    version: string;
    freshness?: string;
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

/** A version of a group that the server lists, and whose resources it cannot tell at present. */
export interface Undiscovered {
  group: string;
  version: string;
  /** It counts as a passing fault, so whatever waits or retries goes on. */
  failure: Unreachable;
}

export interface Discovery {
  /** In the server's order of preference. */
  resources: Resource[];
  undiscovered: Undiscovered[];
}

const AGGREGATED_OR_PLAIN =
  'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json';
/** As in kubectl, each request has this long unless `--request-timeout` is given. */
const GET = { method: 'GET', defaultTimeout: 32_000 } as const;

const joined = (parts: Discovery[]): Discovery => ({
  resources: parts.flatMap(({ resources }) => resources),
  undiscovered: parts.flatMap(({ undiscovered }) => undiscovered),
});

/** A group that is down or silent does not hide the others. */
export async function discover(client: Client): Promise<Discovery> {
  return joined(await Promise.all(['/api', '/apis'].map((root) => discoverUnder(client, root))));
}

async function discoverUnder(client: Client, root: string): Promise<Discovery> {
  const request = { ...GET, path: root, accept: AGGREGATED_OR_PLAIN };
  const index = await client.call<Index>(request, "discover the server's resources");
  if (index.items) {
    return {
      resources: index.items.flatMap(resourcesOfGroup),
      undiscovered: index.items.flatMap(staleVersions),
    };
  }

  const groups = index.groups ?? [
    { name: '', versions: (index.versions ?? []).map((version) => ({ version })) },
  ];
  const lists = groups.flatMap(({ name, versions }) =>
    versions.map(({ version }) => listVersion(client, root, name, version)),
  );
  return joined(await Promise.all(lists));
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

function staleVersions({ metadata, versions = [] }: AggregatedGroup): Undiscovered[] {
  const group = metadata?.name ?? '';
  return versions
    .filter(({ freshness }) => freshness === 'Stale')
    .map(({ version }) => undiscoveredFor({ group, version }, 'the server marks it as stale'));
}

async function listVersion(
  client: Client,
  root: string,
  group: string,
  version: string,
): Promise<Discovery> {
  const path = `${root}/${apiVersionOf({ group, version })}`;
  try {
    const request = { ...GET, path };
    const value = await client.call<ResourceList>(request, 'list its resources');
    const collections = (value.resources ?? []).filter(({ name }) => !name.includes('/'));
    const resources = collections.map(({ name, kind, namespaced, singularName, shortNames }) => {
      return { group, version, kind, plural: name, namespaced, singular: singularName, shortNames };
    });
    return { resources, undiscovered: [] };
  } catch (error) {
    if (isForbiddenOrNotFound(error)) return { resources: [], undiscovered: [] };
    if (!(error instanceof ApiError || error instanceof Unreachable)) throw error;
    return { resources: [], undiscovered: [undiscoveredFor({ group, version }, error.message)] };
  }
}

function undiscoveredFor(api: { group: string; version: string }, cause: string): Undiscovered {
  const failure = new Unreachable(`cannot discover ${apiVersionOf(api)}: ${cause}`, {
    hint: '`kubectl get apiservices` shows which APIs are available',
  });
  return { ...api, failure };
}
