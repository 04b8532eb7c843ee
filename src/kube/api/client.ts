// The API's verbs: get, list, watch, create, patch and delete.
import type { Clock } from '../../base/clock.ts';
import { Failure } from '../../base/errors.ts';
import { isObject, parseJson } from '../../base/json.ts';
import {
  apiVersionOf,
  type KubeObject,
  type ObjectKey,
  type RawObject,
  type Resource,
} from '../objects.ts';
import { apiError, isExpired, isNotFound } from './errors.ts';
import { describeAction, pathOf } from './paths.ts';
import type { ApiRequest, Transport } from './transport.ts';

export interface CallOptions {
  /** Such as `status` or `scale`. */
  subresource?: string;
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
  fieldSelector?: string;
  /** The server leaves out all but metadata, so that no Secret's data is ever sent. */
  metadataOnly?: boolean;
}

export interface Changes {
  metadata?: object;
  spec?: object;
  status?: object;
}

export interface WatchOptions extends ListOptions {
  resourceVersion: string;
  signal: AbortSignal;
  onOpen: () => void;
}

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: KubeObject;
}

/** An RFC 6902 patch, which its own `test` operations guard. */
export type JsonPatch = { op: 'test' | 'add'; path: string; value: unknown }[];

interface Page {
  metadata?: { continue?: string; resourceVersion?: string };
  items?: RawObject[] | null;
}

const PAGE_SIZE = '500';
const METADATA_ONLY =
  'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';
const FIELD_MANAGER = 'kubectl-karmada';

/** Reads and writes objects as raw JSON. */
export class Client {
  readonly transport: Transport;
  readonly clock: Clock;
  private readonly prefix: string;

  constructor(transport: Transport, prefix = '') {
    this.transport = transport;
    this.clock = transport.clock;
    this.prefix = prefix;
  }

  /** A client for an API that is proxied under a path, such as a member's. It cannot watch. */
  under(prefix: string): Client {
    return new Client(this.transport, prefix);
  }

  /** The server's time, estimated from the Date headers of its answers. */
  serverTime(): number {
    return this.transport.serverClock.now();
  }

  /** `action` words the request for errors, as in "list deployments.apps". */
  async callForText(request: ApiRequest, action: string): Promise<string> {
    const reply = await this.transport.send({
      ...request,
      path: this.prefix + request.path,
      isProxied: this.prefix !== '',
    });
    if (reply.status >= 300) throw apiError(reply, action);
    return reply.text;
  }

  async call<T>(request: ApiRequest, action: string): Promise<T> {
    const value = parseJson(await this.callForText(request, action));
    if (!isObject(value)) {
      throw new Failure(`${this.transport.address} does not answer as a Kubernetes API server`);
    }
    return value as T;
  }

  async read<T>(resource: Resource, key: ObjectKey, options: CallOptions = {}): Promise<T> {
    const { subresource, signal } = options;
    const request = { method: 'GET', path: pathOf(resource, key, subresource), signal } as const;
    return this.call<T>(request, describeAction('get', resource, key, subresource));
  }

  /** Undefined when there is no such object. */
  async find<T>(resource: Resource, key: ObjectKey, options?: CallOptions): Promise<T | undefined> {
    try {
      return await this.read<T>(resource, key, options);
    } catch (error) {
      if (isNotFound(error)) return undefined;
      throw error;
    }
  }

  /** Every page of a list. One that expires midway is read again whole, never cut short. */
  async list(resource: Resource, options: ListOptions = {}): Promise<RawObject[]> {
    return (await this.listAs(resource, options, (object) => object)).items;
  }

  /** Converts each page as it arrives, so that the raw objects are never all in memory. */
  async listAs<T>(resource: Resource, options: ListOptions, convert: (object: RawObject) => T) {
    try {
      return await this.listPages(resource, options, convert, PAGE_SIZE);
    } catch (error) {
      if (!isExpired(error)) throw error;
      return this.listPages(resource, options, convert, undefined);
    }
  }

  private async listPages<T>(
    resource: Resource,
    options: ListOptions,
    convert: (object: RawObject) => T,
    limit: string | undefined,
  ) {
    const items: T[] = [];
    const resourceVersion = await this.visit(resource, options, limit, (object) => {
      items.push(convert(object));
    });
    return { items, resourceVersion };
  }

  /** Shows each object to `see`, and keeps none. Gives the list's resourceVersion. */
  async visit(
    resource: Resource,
    options: ListOptions,
    limit: string | undefined,
    see: (object: RawObject) => void,
  ): Promise<string> {
    const { namespace, labelSelector, fieldSelector, signal } = options;
    const accept = options.metadataOnly ? METADATA_ONLY : undefined;
    const path = pathOf(resource, { namespace });
    const action = describeAction('list', resource, { namespace });
    const type = { apiVersion: apiVersionOf(resource), kind: resource.kind };
    // In a function of its own, so that no page is kept while the next one is awaited.
    const readPage = async (token: string | undefined) => {
      const query = { limit, labelSelector, fieldSelector, continue: token };
      const page = await this.call<Page>({ method: 'GET', path, query, accept, signal }, action);
      for (const item of page.items ?? []) see(Object.assign(item, type));
      return page.metadata;
    };
    let metadata = await readPage(undefined);
    while (metadata?.continue) metadata = await readPage(metadata.continue);
    return metadata?.resourceVersion ?? '';
  }

  /** The changes after a version, until the server ends the watch. An ERROR event is thrown. */
  async *watch(resource: Resource, options: WatchOptions): AsyncGenerator<WatchEvent> {
    const { namespace, labelSelector, resourceVersion, signal, onOpen } = options;
    const timeoutSeconds = String(Math.round(300 * (1 + Math.random())));
    const query = {
      watch: 'true',
      allowWatchBookmarks: 'true',
      resourceVersion,
      labelSelector,
      timeoutSeconds,
    };
    const action = describeAction('watch', resource, { namespace });
    const lines = await this.transport.stream({
      method: 'GET',
      path: pathOf(resource, { namespace }),
      query,
      signal,
    });
    if ('status' in lines) throw apiError(lines, action);
    onOpen();
    for await (const text of lines) {
      const event = JSON.parse(text) as WatchEvent | { type: 'ERROR'; object: { code: number } };
      if (event.type === 'ERROR') {
        throw apiError({ status: event.object.code, text: JSON.stringify(event.object) }, action);
      }
      yield event;
    }
  }

  async create<T extends { metadata: Partial<ObjectKey> & { generateName?: string } }>(
    resource: Resource,
    object: T,
    { dryRun, signal }: WriteOptions = {},
  ): Promise<KubeObject> {
    const scope = { namespace: object.metadata.namespace };
    const value = { apiVersion: apiVersionOf(resource), kind: resource.kind, ...object };
    const request: ApiRequest = {
      method: 'POST',
      path: pathOf(resource, scope),
      query: { fieldManager: FIELD_MANAGER, dryRun: dryRun ? 'All' : undefined },
      body: { type: 'application/json', value },
      signal,
    };
    return this.call<KubeObject>(request, describeAction('create', resource, scope));
  }

  async delete(resource: Resource, key: ObjectKey, { signal }: CallOptions = {}): Promise<void> {
    const request = { method: 'DELETE', path: pathOf(resource, key), signal } as const;
    await this.call(request, describeAction('delete', resource, key));
  }

  /** A merge patch is guarded by the object's version: the server refuses it after any change. */
  async patch(
    resource: Resource,
    object: KubeObject,
    changes: Changes | JsonPatch,
    { dryRun, signal, subresource }: WriteOptions = {},
  ): Promise<KubeObject> {
    const { resourceVersion } = object.metadata;
    const body = Array.isArray(changes)
      ? { type: 'application/json-patch+json', value: changes }
      : {
          type: 'application/merge-patch+json',
          value: { ...changes, metadata: { ...changes.metadata, resourceVersion } },
        };
    const request: ApiRequest = {
      method: 'PATCH',
      path: pathOf(resource, object.metadata, subresource),
      query: { fieldManager: FIELD_MANAGER, dryRun: dryRun ? 'All' : undefined },
      body,
      signal,
    };
    const action = describeAction('patch', resource, object.metadata, subresource);
    return this.call<KubeObject>(request, action);
  }
}
