// Reads the volume claims that members have in a workload's namespace.
import { groupBy } from '../base/collections.ts';
import { catchFailure, Failure } from '../base/errors.ts';
import { listAt, textAt } from '../base/json.ts';
import { workloadOf, type Workload } from '../karmada/api/binding.ts';
import { VOLUME_CLAIMS } from '../karmada/api/resources.ts';
import { asInMember } from '../karmada/api/work.ts';
import { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import type { RawObject } from '../kube/objects.ts';
import { manifestsOn, nextManifest } from './manifests.ts';
import type { MemberClaim, Observation } from './observation.ts';
import type { ObserverOptions } from './observer.ts';
import { mayHaveMemberClaims } from './volumes.ts';

function owns({ kind, name }: Workload, claim: RawObject): boolean {
  return listAt(claim, 'metadata', 'ownerReferences').some(
    (owner) => textAt(owner, 'kind') === kind && textAt(owner, 'name') === name,
  );
}

export const NO_CLAIMS: ReadonlyMap<string, MemberClaim[]> = new Map();

type Options = Pick<ObserverOptions, 'fleet' | 'warn' | 'signal'>;

/** It remembers each list. A member that cannot be read is left out, with a warning. */
export class MemberClaimsReader {
  private readonly options: Options;
  private readonly memberLists = new Map<string, Promise<RawObject[] | undefined>>();

  constructor(options: Options) {
    this.options = options;
  }

  /** By cluster. It asks nothing about a workload whose claims all follow it. */
  async read(
    observation: Observation,
    clusters: readonly string[],
  ): Promise<ReadonlyMap<string, MemberClaim[]>> {
    if (!observation.binding.metadata.namespace || !mayHaveMemberClaims(observation)) {
      return NO_CLAIMS;
    }
    const found = new Map<string, MemberClaim[]>();
    const reads = clusters.map(async (cluster) => {
      const claims = await this.claimsIn(cluster, observation);
      if (claims) found.set(cluster, claims);
    });
    await Promise.all(reads);
    return found;
  }

  /** An override may have given it another name or namespace there. */
  private async claimsIn(
    cluster: string,
    observation: Observation,
  ): Promise<MemberClaim[] | undefined> {
    const { binding, clusterState } = observation;
    if (clusterState && !clusterState.members.get(cluster)?.isReady) return undefined;
    const workload = workloadOf(binding);
    const own = manifestsOn(observation, cluster);
    const manifests = own.length > 0 ? own : [nextManifest(observation, cluster)];
    const named = manifests.map((each) => asInMember(workload, each));
    const byNamespace = groupBy(named, (each) => each.namespace);
    const found: MemberClaim[] = [];
    for (const [namespace, copies] of byNamespace) {
      const key = `${cluster} ${namespace}`;
      const listing = this.memberLists.get(key) ?? this.listClaims(cluster, namespace);
      this.memberLists.set(key, listing);
      const claims = await listing;
      if (!claims) return undefined;
      for (const claim of claims) {
        found.push({
          name: claim.metadata.name,
          isOwned: copies.some((copy) => owns(copy, claim)),
        });
      }
    }
    return found;
  }

  private async listClaims(cluster: string, namespace: string | undefined) {
    const { fleet, warn, signal } = this.options;
    const claims = await catchFailure(
      fleet.member(cluster).list(VOLUME_CLAIMS, { namespace, signal }),
    );
    if (claims instanceof Failure) {
      warn(`the volume claims in ${cluster} are unknown: ${claims.message}`);
      return undefined;
    }
    // A file without a member's claims does not show that there are none.
    return claims.length > 0 || fleet instanceof LiveFleet ? claims : undefined;
  }
}
