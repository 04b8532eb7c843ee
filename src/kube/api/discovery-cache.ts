// Remembers the server's resources, on disk and in memory, and decides when to ask again.
import { mkdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { Failure } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import { replaceFile } from '../files/write.ts';
import type { Resource } from '../objects.ts';
import { listOf, resourceSchema, validate } from '../schema.ts';
import type { Client } from './client.ts';
import { discover, type Discovery } from './discovery.ts';

const MAX_FILE_AGE = 6 * 3_600_000;
// A controller must notice a new or changed CRD, without asking at each lookup.
const REDISCOVER_AFTER = 60_000;
// For a kind whose group could not be discovered.
const RETRY_AFTER = 2000;

const fileSchema = listOf(resourceSchema);

/** The server's resources, cached on disk between commands. */
export class DiscoveryCache {
  private readonly client: Client;
  private readonly file: string;
  /** From the file, until the server has answered. */
  private known: Promise<Resource[]> | undefined;
  private latest: Discovery | undefined;
  private asking: Promise<Discovery> | undefined;
  private answeredAt = -Infinity;
  private triedAt: number;

  constructor(client: Client, cacheDirectory: string) {
    this.client = client;
    this.triedAt = client.clock.monotonic();
    const server = client.transport.address.replace(/^\w+:\/\//, '').replace(/[^\w.-]/g, '_');
    this.file = path.join(cacheDirectory, 'kubectl-karmada', `discovery-${server}.json`);
  }

  /**
   * Searches what is known, then asks the server: a kind may be newer than the cache. If what is
   * sought is in `group`, and that group cannot be discovered, it throws, as the kind may exist.
   */
  async search<T>(
    find: (resources: Resource[]) => T | undefined,
    group?: string,
  ): Promise<T | undefined> {
    this.known ??= this.readFile().catch(() => []);
    const found = find(await this.known);
    if (found !== undefined) {
      this.refreshIfOld();
      return found;
    }
    const failureIn = ({ undiscovered }: Discovery) =>
      undiscovered.find((each) => each.group === group)?.failure;
    const isDown = this.latest !== undefined && failureIn(this.latest) !== undefined;
    const discovery = await this.current(isDown ? RETRY_AFTER : REDISCOVER_AFTER);
    const rediscovered = find(discovery.resources);
    const failure = failureIn(discovery);
    if (rediscovered === undefined && failure) throw failure;
    return rediscovered;
  }

  /** What the server has said within `maxAge` milliseconds, whatever the file holds. */
  async current(maxAge = REDISCOVER_AFTER): Promise<Discovery> {
    const age = this.client.clock.monotonic() - this.answeredAt;
    return this.latest && age < maxAge ? this.latest : this.ask();
  }

  /** A known kind may lose its version. Nobody waits for this, and if it fails what is known stands. */
  private refreshIfOld(): void {
    if (this.client.clock.monotonic() - this.triedAt < REDISCOVER_AFTER) return;
    this.ask().catch(() => {});
  }

  private ask(): Promise<Discovery> {
    this.asking ??= this.refresh().finally(() => {
      this.asking = undefined;
      this.triedAt = this.client.clock.monotonic();
    });
    return this.asking;
  }

  private async refresh(): Promise<Discovery> {
    const { resources: served, undiscovered } = await discover(this.client);
    // A group that is down keeps the kinds that it had.
    const isDown = ({ group, version }: Resource) =>
      undiscovered.some((each) => each.group === group && each.version === version) &&
      !served.some((each) => each.group === group && each.version === version);
    const resources = [...served, ...((await this.known) ?? []).filter(isDown)];
    this.known = Promise.resolve(resources);
    this.latest = { resources, undiscovered };
    this.answeredAt = this.client.clock.monotonic();
    // A read-only home directory only makes the next command slower.
    await mkdir(path.dirname(this.file), { recursive: true })
      .then(() => replaceFile(this.file, JSON.stringify(served)))
      .catch(() => undefined);
    return this.latest;
  }

  private async readFile(): Promise<Resource[]> {
    if (this.client.clock.now() - (await stat(this.file)).mtimeMs > MAX_FILE_AGE) return [];
    const resources = validate(fileSchema, parseJson(await readFile(this.file, 'utf8')));
    return resources instanceof Failure ? [] : resources;
  }
}
