// Watches bindings, and indexes each one's dependencies.
import type { Failure } from '../../base/errors.ts';
import { bindingSchema, type Binding } from '../api/binding-schema.ts';
import { ownersOf } from '../api/pins.ts';
import { CLUSTER_RESOURCE_BINDINGS, RESOURCE_BINDINGS } from '../api/resources.ts';
import type { Cache, Watcher } from './watches.ts';

/** The bindings of both scopes, live, with an index from each to its dependencies. */
export class BindingCache {
  private readonly informers: Cache<Binding>[];
  private readonly dependencyKeys = new Map<string, Set<string>>();

  /** `onChange` hears of a binding that changed, and of those that depend on it. */
  constructor(watch: Watcher, includesClusterScope: boolean, onChange: (key: string) => void) {
    const resources = [
      RESOURCE_BINDINGS,
      ...(includesClusterScope ? [CLUSTER_RESOURCE_BINDINGS] : []),
    ];
    const reindex = (key: string, now: Binding | undefined, before: Binding | undefined) => {
      for (const owner of before ? ownersOf(before) : []) this.unlink(owner, key);
      const owners = now ? ownersOf(now) : [];
      for (const owner of owners) {
        this.dependencyKeys.set(
          owner,
          (this.dependencyKeys.get(owner) ?? new Set<string>()).add(key),
        );
      }
      for (const affected of [key, ...owners]) onChange(affected);
    };
    this.informers = resources.map((resource) =>
      watch({ resource, schema: bindingSchema, onChange: reindex }),
    );
  }

  get isComplete(): boolean {
    return this.informers.every(({ malformed }) => malformed.size === 0);
  }

  get(key: string): Binding | undefined {
    return this.cacheFor(key)?.objects.get(key);
  }

  /** Why a binding that exists is left out. */
  failureOf(key: string): Failure | undefined {
    return this.cacheFor(key)?.malformed.get(key);
  }

  all(): Binding[] {
    return this.informers.flatMap(({ objects }) => [...objects.values()]);
  }

  dependenciesOf(key: string): Binding[] {
    return [...(this.dependencyKeys.get(key) ?? [])].flatMap((each) => this.get(each) ?? []);
  }

  private cacheFor(key: string): Cache<Binding> | undefined {
    return this.informers[key.includes('/') ? 0 : 1];
  }

  private unlink(owner: string, key: string): void {
    const keys = this.dependencyKeys.get(owner);
    keys?.delete(key);
    if (keys?.size === 0) this.dependencyKeys.delete(owner);
  }
}
