// What a workload's pods ask of each cluster's nodes once overrides apply. Its binding does not say.
import { Failure, type Warn } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import type { ReplicaRequirements } from '../karmada/api/binding-schema.ts';
import { overridePolicySchema, type OverridePolicy } from '../karmada/api/policy.ts';
import { CLUSTER_OVERRIDE_POLICIES, OVERRIDE_POLICIES } from '../karmada/api/resources.ts';
import { releasesOf } from '../karmada/api/version.ts';
import { listIfPossible, type Fleet } from '../karmada/fleet/fleet.ts';
import type { Resource } from '../kube/objects.ts';
import { validate } from '../kube/schema.ts';
import { idOfObject, ObjectMap } from '../propagation/object-map.ts';
import { applyOverrides } from '../propagation/overrides/apply.ts';
import { builtInRulesFor } from '../propagation/rules/built-in.ts';
import type { Template } from '../propagation/templates.ts';
import type { Observation } from './observation.ts';

/** Undefined for a kind whose pods only a script can find. */
export function requirementsIn(manifest: JsonObject | undefined): ReplicaRequirements | undefined {
  const template = manifest as Template | undefined;
  const size = template && builtInRulesFor(template).size?.(template);
  return size && (size.replicaRequirements ?? {});
}

/** It remembers the policies that it has read, so it serves one wave. */
export class OverriddenRequirementsReader {
  private readonly fleet: Fleet;
  private readonly warn: Warn;
  private readonly policies = new ObjectMap<OverridePolicy>();
  private readonly listings = new Map<string, Promise<void>>();

  constructor({ fleet, warn }: { fleet: Fleet; warn: Warn }) {
    this.fleet = fleet;
    this.warn = warn;
  }

  /** By cluster, where an override applies. Nothing is read unless the nodes are checked. */
  async read(
    { binding, clusterState }: Observation,
    clusters: readonly string[],
    readTemplate: () => Promise<JsonObject | undefined>,
  ): Promise<Map<string, ReplicaRequirements> | undefined> {
    if (!clusterState?.checksNodes) return undefined;
    const found = new Map<string, ReplicaRequirements>();
    const { namespace } = binding.metadata;
    await this.list(CLUSTER_OVERRIDE_POLICIES);
    if (namespace) await this.list(OVERRIDE_POLICIES, namespace);
    const mayApply = ['', namespace ?? ''].some((scope) => this.policies.values(scope).length > 0);
    const template = mayApply && ((await readTemplate()) as Template | undefined);
    if (!template) return found;

    const [release] = releasesOf(clusterState.karmadaVersion);
    for (const name of clusters) {
      const cluster = clusterState.members.get(name)?.cluster;
      const applied = cluster ? applyOverrides(template, cluster, this.policies, release) : [];
      const requirements = !(applied instanceof Failure) && requirementsIn(applied.at(-1)?.after);
      if (requirements) found.set(name, requirements);
    }
    return found;
  }

  private list(resource: Resource, namespace = ''): Promise<void> {
    const listing = this.listings.get(namespace) ?? this.add(resource, namespace);
    this.listings.set(namespace, listing);
    return listing;
  }

  private async add(resource: Resource, namespace: string): Promise<void> {
    const { fleet, warn } = this;
    if (fleet.omits(resource)) {
      warn('nodes are checked without overrides, which only `snapshot --templates` saves');
    }
    for (const object of await listIfPossible(fleet, resource, namespace || undefined, warn)) {
      const policy = validate(overridePolicySchema, object);
      if (policy instanceof Failure) {
        warn(`nodes are checked without an override: ${policy.message}`);
      } else {
        this.policies.set(idOfObject(policy), policy);
      }
    }
  }
}
