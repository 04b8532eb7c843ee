import { mkdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { Failure } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import { replaceFile } from '../files/write.ts';
import type { Resource } from '../objects.ts';
import { listOf, resourceSchema, validate } from '../schema.ts';
import type { Client } from './client.ts';
import { discover } from './discovery.ts';

const MAX_FILE_AGE = 6 * 3_600_000;
// A controller must notice a new CRD, without asking each time that it meets an unknown kind.
const REDISCOVER_AFTER = 60_000;

const fileSchema = listOf(resourceSchema);

/** The server's resources, cached on disk between commands. */
export class DiscoveryCache {
  private readonly client: Client;
  private readonly file: string;
  private cached: Promise<Resource[] | undefined> | undefined;
  private latest: { askedAt: number; resources: Promise<Resource[]> } | undefined;

  constructor(client: Client, cacheDirectory: string) {
    this.client = client;
    const server = client.transport.address.replace(/^\w+:\/\//, '').replace(/[^\w.-]/g, '_');
    this.file = path.join(cacheDirectory, 'kubectl-karmada', `discovery-${server}.json`);
  }

  /** Searches the cache, then the server: a kind may be newer than the cache. */
  async search<T>(find: (resources: Resource[]) => T | undefined): Promise<T | undefined> {
    this.cached ??= this.readFile().catch(() => undefined);
    const cached = await this.cached;
    return (cached && find(cached)) ?? find(await this.current());
  }

  /** What the server has said within the last minute, whatever the file holds. */
  current(): Promise<Resource[]> {
    const now = this.client.clock.monotonic();
    if (!this.latest || now - this.latest.askedAt >= REDISCOVER_AFTER) {
      const resources = this.refresh().catch((error: unknown) => {
        this.latest = undefined;
        throw error;
      });
      this.latest = { askedAt: now, resources };
    }
    return this.latest.resources;
  }

  private async refresh(): Promise<Resource[]> {
    const resources = await discover(this.client);
    this.cached = Promise.resolve(resources);
    // A read-only home directory only makes the next command slower.
    await mkdir(path.dirname(this.file), { recursive: true })
      .then(() => replaceFile(this.file, JSON.stringify(resources)))
      .catch(() => undefined);
    return resources;
  }

  private async readFile(): Promise<Resource[] | undefined> {
    if (this.client.clock.now() - (await stat(this.file)).mtimeMs > MAX_FILE_AGE) return undefined;
    const resources = validate(fileSchema, parseJson(await readFile(this.file, 'utf8')));
    return resources instanceof Failure ? undefined : resources;
  }
}
