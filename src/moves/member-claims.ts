// Reads the volume claims that members have in a workload's namespace.
import { catchFailure, Failure } from '../base/errors.ts';
import { listAt, textAt, type Json } from '../base/json.ts';
import { VOLUME_CLAIMS } from '../karmada/api/resources.ts';
import { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import type { RawObject } from '../kube/objects.ts';
import type { MemberClaim, Observation } from './observation.ts';
import type { ObserverOptions } from './observer.ts';
import { isCustomKind, volumesOf } from './volumes.ts';

function mayHaveMemberClaims(observation: Observation): boolean {
  return (
    isCustomKind(observation.binding) ||
    volumesOf(observation).some(({ source }) => source !== 'dependency')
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

  private async claimsIn(
    cluster: string,
    { binding, clusterState }: Observation,
  ): Promise<MemberClaim[] | undefined> {
    if (clusterState && !clusterState.members.get(cluster)?.isReady) return undefined;
    const { namespace, kind, name } = binding.spec.resource;
    const key = `${cluster} ${namespace}`;
    const listing = this.memberLists.get(key) ?? this.listClaims(cluster, namespace);
    this.memberLists.set(key, listing);
    const isWorkloadItself = (owner: Json) =>
      textAt(owner, 'kind') === kind && textAt(owner, 'name') === name;
    return (await listing)?.map((claim) => ({
      name: claim.metadata.name,
      isOwned: listAt(claim, 'metadata', 'ownerReferences').some(isWorkloadItself),
    }));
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
