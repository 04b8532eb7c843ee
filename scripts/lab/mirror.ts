// Keeps a copy of a collection by listing and watching it, through restarts of its server.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api, Stored } from './api.ts';

const RETRY_MS = 500;

type WatchEvent<T> = { type: 'ADDED' | 'MODIFIED' | 'DELETED'; object: T } | { type: 'ERROR' };

export class Mirror<T extends Stored> {
  /** False until the first list, and whenever the server cannot be reached. */
  isCurrent = false;
  private objects = new Map<string, T>();
  private readonly stopping = new AbortController();
  private readonly onVersion: (object: T) => void;

  /** `onVersion` is given each version of an object, and may be given one twice. */
  constructor(api: Api, path: string, onVersion: (object: T) => void = () => {}) {
    this.onVersion = onVersion;
    void this.run(api, path);
  }

  all(): T[] {
    return [...this.objects.values()];
  }

  stop(): void {
    this.stopping.abort();
  }

  private async run(api: Api, path: string): Promise<void> {
    while (!this.stopping.signal.aborted) {
      // Servers are stopped on purpose here, so a failure only shows in `isCurrent`.
      await this.listAndWatch(api, path).catch(() => {});
      this.isCurrent = false;
      await sleep(RETRY_MS);
    }
  }

  private async listAndWatch(api: Api, path: string): Promise<void> {
    const list = await api.get<{ metadata: { resourceVersion: string }; items: T[] }>(path);
    this.objects = new Map(list.items.map((object) => [object.metadata.uid, object]));
    for (const object of list.items) this.onVersion(object);
    this.isCurrent = true;

    const watch = `${path}?watch=1&resourceVersion=${list.metadata.resourceVersion}`;
    const input = await api.open('GET', watch, undefined, this.stopping.signal);
    for await (const line of createInterface({ input })) {
      const event = JSON.parse(line) as WatchEvent<T>;
      if (event.type === 'ERROR') return;
      if (event.type === 'DELETED') {
        this.objects.delete(event.object.metadata.uid);
      } else {
        this.objects.set(event.object.metadata.uid, event.object);
        this.onVersion(event.object);
      }
    }
  }
}
