// A small client for a lab's API servers. It shares no code with the plugin, which the lab judges.
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';

const TIMEOUT_MS = 60_000;

export interface Endpoint {
  url: string;
  ca: string;
  token: string;
}

export interface Metadata {
  name: string;
  namespace?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  [field: string]: unknown;
}

/** An object as a server gives it. */
export interface Stored {
  metadata: Metadata & {
    uid: string;
    resourceVersion: string;
    creationTimestamp: string;
    deletionTimestamp?: string;
    deletionGracePeriodSeconds?: number;
    ownerReferences?: { kind: string; name: string; controller?: boolean }[];
  };
}

export interface Conditioned {
  status?: { conditions?: { type: string; status: string }[] };
}

export function hasCondition({ status }: Conditioned, type: string): boolean {
  return status?.conditions?.some((one) => one.type === type && one.status === 'True') ?? false;
}

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** A guess, which is right for all but a few kinds, such as Endpoints. */
export function pluralOf(kind: string): string {
  return `${kind.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie')}s`;
}

/** Where objects like this one are created. */
export function collectionOf({ apiVersion, kind, metadata }: Manifest): string {
  const root = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : '';
  return `${root}${scope}/${pluralOf(kind)}`;
}

export class Api {
  readonly endpoint: Endpoint;
  private readonly agent: Agent;

  constructor(endpoint: Endpoint) {
    this.endpoint = endpoint;
    this.agent = new Agent({ ca: endpoint.ca, keepAlive: true });
  }

  /** Resolves when a successful answer begins. */
  async open(method: string, path: string, body?: unknown, signal?: AbortSignal) {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      // Node adds no length to a DELETE, whose body the server would then ignore.
      'content-length': Buffer.byteLength(payload),
      authorization: `Bearer ${this.endpoint.token}`,
      'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(this.endpoint.url + path, { method, headers, signal, agent: this.agent }, resolve)
        .on('error', reject)
        .end(payload);
    });
    const status = response.statusCode ?? 0;
    if (status < 400) return response;
    throw new ApiError(status, `${method} ${path}: ${status} ${await text(response)}`);
  }

  async request<T = unknown>(method: string, path: string, body?: unknown): Promise<T> {
    const response = await this.open(method, path, body, AbortSignal.timeout(TIMEOUT_MS));
    const answer = await text(response);
    const isJson = response.headers['content-type']?.startsWith('application/json');
    return (isJson ? JSON.parse(answer) : answer) as T;
  }

  get<T = unknown>(path: string): Promise<T> {
    return this.request<T>('GET', path);
  }

  async list<T = unknown>(path: string): Promise<T[]> {
    return (await this.get<{ items: T[] }>(path)).items;
  }

  /** Creates them in order. */
  async create(...manifests: Manifest[]): Promise<void> {
    for (const manifest of manifests) await this.request('POST', collectionOf(manifest), manifest);
  }

  async patch(path: string, changes: unknown): Promise<void> {
    await this.request('PATCH', path, changes);
  }

  async delete(path: string): Promise<void> {
    await this.request('DELETE', path);
  }
}
