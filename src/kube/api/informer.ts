// Lists and watches one resource into a cache.
// The client library's informer stops for good at the first error that is not an expired version.
import { backoff } from '../../base/clock.ts';
import { Failure, messageOf } from '../../base/errors.ts';
import { describeKey, type KubeObject, type Resource } from '../objects.ts';
import { validate, type Schema } from '../schema.ts';
import type { Client, ListOptions } from './client.ts';
import { isExpired, Unreachable } from './errors.ts';

export interface InformerOptions<T> extends Pick<ListOptions, 'namespace' | 'labelSelector'> {
  resource: Resource;
  schema: Schema<T>;
  /** Either object is absent when there was, or is, none that fits the schema. */
  onChange?: (key: string, now: T | undefined, before: T | undefined) => void;
  /** For a malformed object, which is left out, and for a fault, which is retried. */
  onFailure?: (failure: Failure) => void;
}

// The server sends a bookmark about once a minute, so longer silence is a dead connection.
const LONGEST_SILENCE = 90_000;
const FIRST_BACKOFF = 800;
const LONGEST_BACKOFF = 30_000;

/** A cache of one resource, kept current by a watch that outlives any fault. */
export class Informer<T extends KubeObject> {
  readonly objects = new Map<string, T>();
  /** The objects that are left out, because they do not fit the schema. */
  readonly malformed = new Map<string, Failure>();
  /** Set while the cache is not following the server: why, and since when. */
  fault: { failure: Failure; since: number } | undefined;
  hasSynced = false;
  private readonly client: Client;
  private readonly options: InformerOptions<T>;
  private version: string | undefined;

  constructor(client: Client, options: InformerOptions<T>) {
    this.client = client;
    this.options = options;
  }

  /** Runs until the signal aborts. */
  async run(signal: AbortSignal): Promise<void> {
    const { clock } = this.client;
    let failures = 0;
    while (!signal.aborted) {
      const started = clock.now();
      try {
        this.version ??= await this.relist(signal);
        await this.follow(this.version, signal);
      } catch (error) {
        if (isExpired(error)) this.version = undefined;
        else if (!signal.aborted) this.noteFault(error);
      }
      failures = clock.now() - started > LONGEST_BACKOFF ? 0 : failures + 1;
      await clock
        .sleep(backoff(failures - 1, FIRST_BACKOFF, LONGEST_BACKOFF), signal)
        .catch(() => {});
    }
  }

  private noteFault(error: unknown): void {
    const { resource, onFailure } = this.options;
    const failure =
      error instanceof Failure
        ? error
        : new Failure(`the watch of ${resource.plural} broke: ${messageOf(error)}`);
    this.fault = { failure, since: this.fault?.since ?? this.client.clock.now() };
    onFailure?.(failure);
  }

  private async relist(signal: AbortSignal): Promise<string> {
    const { resource, namespace, labelSelector } = this.options;
    const entryOf = (object: KubeObject) =>
      [describeKey(object.metadata), validate(this.options.schema, object)] as const;
    const { items, resourceVersion } = await this.client.listAs(
      resource,
      { namespace, labelSelector, signal },
      entryOf,
    );
    const listed = new Map(items);
    for (const key of [...this.objects.keys(), ...this.malformed.keys()]) {
      if (!listed.has(key)) this.store(key, undefined);
    }
    for (const [key, object] of listed) this.store(key, object);
    this.hasSynced = true;
    return resourceVersion;
  }

  private async follow(resourceVersion: string, signal: AbortSignal): Promise<void> {
    const { resource, namespace, labelSelector } = this.options;
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    const { clock } = this.client;
    let cancelHangUp = clock.setTimer(LONGEST_SILENCE, hangUp);
    let isOpen = false;
    const onOpen = () => {
      isOpen = true;
      this.fault = undefined;
    };
    signal.addEventListener('abort', hangUp);
    try {
      signal.throwIfAborted();
      const options = {
        namespace,
        labelSelector,
        resourceVersion,
        signal: connection.signal,
        onOpen,
      };
      for await (const { type, object } of this.client.watch(resource, options)) {
        cancelHangUp();
        cancelHangUp = clock.setTimer(LONGEST_SILENCE, hangUp);
        this.version = object.metadata.resourceVersion;
        if (type === 'BOOKMARK') continue;
        this.store(
          describeKey(object.metadata),
          type === 'DELETED' ? undefined : validate(this.options.schema, object),
        );
      }
    } catch (error) {
      if (!connection.signal.aborted) throw error;
      if (!isOpen) {
        throw new Unreachable(`the server does not answer a watch of ${resource.plural}`);
      }
    } finally {
      cancelHangUp();
      signal.removeEventListener('abort', hangUp);
      hangUp();
    }
  }

  private store(key: string, result: T | Failure | undefined): void {
    const before = this.objects.get(key);
    const wasMalformed = this.malformed.delete(key);
    const isMalformed = result instanceof Failure;
    const object = isMalformed ? undefined : result;
    if (isMalformed) {
      this.malformed.set(key, result);
      this.options.onFailure?.(result);
    }
    const isSameVersion = before?.metadata.resourceVersion === object?.metadata.resourceVersion;
    if (isSameVersion && wasMalformed === isMalformed) return;
    if (object) this.objects.set(key, object);
    else this.objects.delete(key);
    this.options.onChange?.(key, object, before);
  }
}
