import { STATUS_CODES } from 'node:http';
import { Failure } from '../../errors.ts';
import { isObject, parseJson, textAt } from '../../json.ts';
import {
  apiVersionOf,
  qualifiedPlural,
  type KubeObject,
  type ObjectKey,
  type Resource,
} from '../objects.ts';
import { ApiError, isExpired, isNotFound } from './errors.ts';
import type { Reply, Request, Transport } from './transport.ts';

export interface CallOptions {
  signal?: AbortSignal;
}

export interface WriteOptions extends CallOptions {
  /** The server checks the write, and stores nothing. */
  dryRun?: boolean;
}

export interface ListOptions extends CallOptions {
  /** Every namespace when absent. */
  namespace?: string;
  labelSelector?: string;
  /** The server leaves out all but metadata, so that no Secret's data is ever sent. */
  metadataOnly?: boolean;
}

export interface Answer<T> {
  value: T;
  /** The server's clock when it answered, in whole seconds' worth of milliseconds. */
  serverTime: number;
}

export interface Changes {
  metadata?: object;
  spec?: object;
  status?: object;
}

interface Page<T> {
  metadata?: { continue?: string };
  items?: T[] | null;
}

const PAGE_SIZE = '500';
const METADATA_ONLY =
  'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';
const FIELD_MANAGER = 'kubectl-karmada';

/** Reads and writes objects as raw JSON. */
export class Client {
  readonly transport: Transport;

  constructor(transport: Transport) {
    this.transport = transport;
  }

  /** `action` words the request for errors, as in "list deployments.apps". */
  async call<T>(request: Request, action: string): Promise<Answer<T>> {
    const reply = await this.transport.send(request);
    if (reply.status >= 300) throw apiError(reply, action);
    const value = parseJson(reply.text);
    if (!isObject(value)) {
      throw new Failure(`${this.transport.address} does not answer as a Kubernetes API server`);
    }
    return { value: value as T, serverTime: Date.parse(reply.headers.date ?? '') || Date.now() };
  }

  async read<T>(resource: Resource, key: ObjectKey, options: CallOptions = {}): Promise<Answer<T>> {
    const request = { method: 'GET', path: pathOf(resource, key), ...options } as const;
    return this.call<T>(request, describeAction('get', resource, key));
  }

  /** Undefined when there is no such object. */
  async find<T>(resource: Resource, key: ObjectKey, options?: CallOptions): Promise<T | undefined> {
    try {
      return (await this.read<T>(resource, key, options)).value;
    } catch (error) {
      if (isNotFound(error)) return undefined;
      throw error;
    }
  }

  /** Every page of a list. One that expires midway is read again whole, never cut short. */
  async list<T extends KubeObject>(resource: Resource, options: ListOptions = {}): Promise<T[]> {
    try {
      return await this.listPages<T>(resource, options, PAGE_SIZE);
    } catch (error) {
      if (!isExpired(error)) throw error;
      return this.listPages<T>(resource, options, undefined);
    }
  }

  private async listPages<T>(resource: Resource, options: ListOptions, limit: string | undefined) {
    const { namespace, labelSelector, signal } = options;
    const accept = options.metadataOnly ? METADATA_ONLY : undefined;
    const path = pathOf(resource, { namespace });
    const action = describeAction('list', resource, { namespace });
    const type = { apiVersion: apiVersionOf(resource), kind: resource.kind };
    const items: T[] = [];
    let next: string | undefined;
    do {
      const query: Request['query'] = { limit, labelSelector, continue: next };
      const { value } = await this.call<Page<T>>(
        { method: 'GET', path, query, accept, signal },
        action,
      );
      for (const item of value.items ?? []) items.push({ ...item, ...type });
      next = value.metadata?.continue || undefined;
    } while (next !== undefined);
    return items;
  }

  async create<T extends { metadata: Partial<ObjectKey> }>(
    resource: Resource,
    object: T,
    { dryRun, signal }: WriteOptions = {},
  ): Promise<KubeObject> {
    const scope = { namespace: object.metadata.namespace };
    const value = { apiVersion: apiVersionOf(resource), kind: resource.kind, ...object };
    const request: Request = {
      method: 'POST',
      path: pathOf(resource, scope),
      query: { fieldManager: FIELD_MANAGER, dryRun: dryRun ? 'All' : undefined },
      body: { type: 'application/json', value },
      signal,
    };
    return (await this.call<KubeObject>(request, describeAction('create', resource, scope))).value;
  }

  /** A merge patch that the server refuses if the object has changed since it was read. */
  async patch(
    resource: Resource,
    object: KubeObject,
    changes: Changes,
    { dryRun, signal }: WriteOptions = {},
  ): Promise<KubeObject> {
    const { resourceVersion } = object.metadata;
    const value = { ...changes, metadata: { ...changes.metadata, resourceVersion } };
    const request: Request = {
      method: 'PATCH',
      path: pathOf(resource, object.metadata),
      query: { fieldManager: FIELD_MANAGER, dryRun: dryRun ? 'All' : undefined },
      body: { type: 'application/merge-patch+json', value },
      signal,
    };
    return (
      await this.call<KubeObject>(request, describeAction('patch', resource, object.metadata))
    ).value;
  }
}

function pathOf(resource: Resource, { namespace, name }: Partial<ObjectKey>): string {
  const root = `/${resource.group === '' ? 'api' : 'apis'}/${apiVersionOf(resource)}`;
  const scope = resource.namespaced && namespace ? `/namespaces/${segment(namespace)}` : '';
  return `${root}${scope}/${resource.plural}${name === undefined ? '' : `/${segment(name)}`}`;
}

function segment(name: string): string {
  if (/^\.{0,2}$|[/%]/.test(name)) throw new Failure(`"${name}" is not a valid name`);
  return encodeURIComponent(name);
}

function describeAction(verb: string, resource: Resource, key: Partial<ObjectKey>): string {
  const name = key.name === undefined ? '' : ` "${key.name}"`;
  const scope = resource.namespaced && key.namespace ? ` in namespace "${key.namespace}"` : '';
  return `${verb} ${qualifiedPlural(resource)}${name}${scope}`;
}

function apiError({ status, text }: Reply, action: string): ApiError {
  const message = textAt(parseJson(text), 'message') ?? STATUS_CODES[status] ?? 'unknown error';
  if (status === 401) {
    const hint = 'log in again, or check the user of this context';
    return new ApiError(status, `the server did not accept your credentials (${message})`, hint);
  }
  if (status === 403) return new ApiError(status, `forbidden to ${action}: ${message}`);
  return new ApiError(status, `cannot ${action}: ${message} (HTTP ${status})`);
}
