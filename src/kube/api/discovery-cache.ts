import { mkdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { parseJson, textAt } from '../../base/json.ts';
import { replaceFile } from '../files/write.ts';
import type { Resource } from '../objects.ts';
import type { Client } from './client.ts';
import { discover } from './discovery.ts';

const MAX_CACHE_AGE = 6 * 3_600_000;

/** The server's resources, cached on disk between commands. */
export class DiscoveryCache {
  private readonly client: Client;
  private readonly file: string;
  private cached: Promise<Resource[] | undefined> | undefined;
  private fresh: Promise<Resource[]> | undefined;

  constructor(client: Client, cacheDirectory: string) {
    this.client = client;
    const server = client.transport.address.replace(/^\w+:\/\//, '').replace(/[^\w.-]/g, '_');
    this.file = path.join(cacheDirectory, 'kubectl-karmada', `discovery-${server}.json`);
  }

  /** Searches the cache, then the server: a kind may be newer than the cache. */
  async search<T>(find: (resources: Resource[]) => T | undefined): Promise<T | undefined> {
    this.cached ??= this.readCache().catch(() => undefined);
    const cached = this.fresh ? undefined : await this.cached;
    return (cached && find(cached)) ?? find(await this.current());
  }

  /** What the server says now, whatever the cache holds. */
  current(): Promise<Resource[]> {
    this.fresh ??= this.refresh();
    return this.fresh;
  }

  private async refresh(): Promise<Resource[]> {
    const resources = await discover(this.client);
    // A read-only home directory only makes the next command slower.
    await mkdir(path.dirname(this.file), { recursive: true })
      .then(() => replaceFile(this.file, JSON.stringify(resources)))
      .catch(() => undefined);
    return resources;
  }

  private async readCache(): Promise<Resource[] | undefined> {
    if (this.client.clock.now() - (await stat(this.file)).mtimeMs > MAX_CACHE_AGE) return undefined;
    const resources: unknown = parseJson(await readFile(this.file, 'utf8'));
    const isWhole = Array.isArray(resources) && resources.every((each) => textAt(each, 'plural'));
    return isWhole ? (resources as Resource[]) : undefined;
  }
}
