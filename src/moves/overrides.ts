// What each cluster would get of a workload once overrides apply. Its binding does not say.
import { addTo } from '../base/collections.ts';
import { catchFailure, Failure, type Warn } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import type { ReplicaRequirements } from '../karmada/api/binding-schema.ts';
import { overridePolicySchema, rulesOf, type OverridePolicy } from '../karmada/api/policy.ts';
import { CLUSTER_OVERRIDE_POLICIES, OVERRIDE_POLICIES } from '../karmada/api/resources.ts';
import { releasesOf } from '../karmada/api/version.ts';
import { listIfPossible, type Fleet } from '../karmada/fleet/fleet.ts';
import type { Resource } from '../kube/objects.ts';
import { validate } from '../kube/schema.ts';
import { idOfObject, ObjectMap } from '../propagation/object-map.ts';
import { applyOverrides, sharingResults } from '../propagation/overrides/apply.ts';
import { builtInRulesFor } from '../propagation/rules/built-in.ts';
import type { Template } from '../propagation/templates.ts';
import type { Observation } from './observation.ts';

/** Undefined for a kind whose pods only a script can find. */
export function requirementsIn(manifest: JsonObject | undefined): ReplicaRequirements | undefined {
  const template = manifest as Template | undefined;
  const size = template && builtInRulesFor(template).size?.(template);
  return size && (size.replicaRequirements ?? {});
}

/** Only an overrider that names a path can reach volumes or resources, or fail to find its field. */
function namesPath(policy: OverridePolicy): boolean {
  return rulesOf(policy).some(({ overriders }) => {
    const { plaintext = [], fieldOverrider = [], imageOverrider = [] } = overriders ?? {};
    const hasPredicate = imageOverrider.some(({ predicate }) => predicate !== undefined);
    return plaintext.length + fieldOverrider.length > 0 || hasPredicate;
  });
}

/** Each by cluster. Karmada sends nothing new to one for which an override fails. */
export interface Rendering {
  rendered: Map<string, JsonObject>;
  failures: Map<string, string>;
}

const ANY_KIND = '*';

function kindsSelectedBy({ spec }: OverridePolicy): string[] {
  return spec.resourceSelectors?.length
    ? spec.resourceSelectors.map(({ kind }) => kind)
    : [ANY_KIND];
}

const scopesOf = ({ binding }: Observation) => ['', binding.metadata.namespace ?? ''];

/** It remembers the policies that it has read, so it serves one wave. */
export class OverridesReader {
  private readonly fleet: Fleet;
  private readonly warn: Warn;
  private readonly policies = new ObjectMap<OverridePolicy>();
  /** Namespaces, and '' for the cluster-wide policies. */
  private readonly unreadScopes = new Set<string>();
  /** By scope, the kinds in which a policy there names a path. */
  private readonly changedKinds = new Map<string, string[]>();

  constructor({ fleet, warn }: { fleet: Fleet; warn: Warn }) {
    this.fleet = fleet;
    this.warn = warn;
  }

  /** Only a check of the nodes warns of what it lacks. For volumes, the Works mostly tell. */
  async read(observations: readonly Observation[]): Promise<void> {
    if (observations.length === 0) return;
    const checksNodes = observations.some(({ clusterState }) => clusterState?.checksNodes);
    const warn = checksNodes ? this.warn : () => {};
    if ([CLUSTER_OVERRIDE_POLICIES, OVERRIDE_POLICIES].some((each) => this.fleet.omits(each))) {
      warn('nodes are checked without overrides, which only `snapshot --templates` saves');
    }
    const list = async (resource: Resource, scope: string) => {
      if (!(await this.add(resource, scope || undefined, warn))) this.unreadScopes.add(scope);
    };
    await list(CLUSTER_OVERRIDE_POLICIES, '');

    const namespaces = new Set(
      observations.flatMap(({ binding }) => binding.metadata.namespace ?? []),
    );
    const isListedWhole =
      namespaces.size > 1 && (await this.add(OVERRIDE_POLICIES, undefined, warn, true));
    if (isListedWhole) return;
    for (const namespace of namespaces) await list(OVERRIDE_POLICIES, namespace);
  }

  /** Whether a policy that could apply to it could not be listed, or is malformed. */
  isUnread(observation: Observation): boolean {
    return (
      this.unreadScopes.size > 0 &&
      scopesOf(observation).some((each) => this.unreadScopes.has(each))
    );
  }

  /** Whether a policy may fail on it, or change its volumes, its name or what its pods need. */
  mayChange(observation: Observation): boolean {
    if (this.changedKinds.size === 0) return false;
    const { kind } = observation.binding.spec.resource;
    const kinds = scopesOf(observation).flatMap((scope) => this.changedKinds.get(scope) ?? []);
    return kinds.includes(kind) || kinds.includes(ANY_KIND);
  }

  render(
    { clusterState }: Observation,
    template: JsonObject,
    clusters: readonly string[],
  ): Rendering {
    const rendered = new Map<string, JsonObject>();
    const failures = new Map<string, string>();
    if (!clusterState) return { rendered, failures };
    const [release] = releasesOf(clusterState.karmadaVersion);
    const apply = sharingResults();
    for (const name of clusters) {
      const cluster = clusterState.members.get(name)?.cluster;
      const applied =
        cluster && applyOverrides(template as Template, cluster, this.policies, release, apply);
      if (applied instanceof Failure) failures.set(name, applied.message);
      else if (applied) rendered.set(name, applied.at(-1)?.after ?? template);
    }
    return { rendered, failures };
  }

  /**
   * False if the list is forbidden or fails, which must not stop an eviction.
   * `hasFallback` is for a list that smaller ones can replace.
   */
  private async add(
    resource: Resource,
    namespace: string | undefined,
    warn: Warn,
    hasFallback = false,
  ): Promise<boolean> {
    let isAllowed = true;
    const listing = listIfPossible(this.fleet, resource, namespace, (message) => {
      isAllowed = false;
      if (!hasFallback) warn(message);
    });
    const objects = await catchFailure(listing);
    if (objects instanceof Failure) {
      if (!hasFallback) this.warn(`overrides are left out: ${objects.message}`);
      return false;
    }
    for (const object of objects) {
      const policy = validate(overridePolicySchema, object);
      if (policy instanceof Failure) {
        warn(`nodes are checked without an override: ${policy.message}`);
        this.unreadScopes.add(object.metadata.namespace ?? '');
        continue;
      }
      this.policies.set(idOfObject(policy), policy);
      for (const kind of namesPath(policy) ? kindsSelectedBy(policy) : []) {
        addTo(this.changedKinds, policy.metadata.namespace ?? '', kind);
      }
    }
    return isAllowed;
  }
}
