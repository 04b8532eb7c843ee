// The claims that a StatefulSet has left behind in members. Only the members know of them.
import { isPlacedOn } from '../karmada/api/binding.ts';
import { describeClaim } from '../karmada/api/storage.ts';
import { withDetails } from './details.ts';
import type { MemberClaim, Observation } from './observation.ts';
import type { ObserverOptions } from './observer.ts';
import { volumesOf } from './volumes.ts';

const isStatefulSet = ({ binding }: Observation) => binding.spec.resource.kind === 'StatefulSet';

/** Reads, for each StatefulSet, the claims in every member. */
export function withMemberClaims(
  observations: Observation[],
  options: ObserverOptions,
): Promise<Observation[]> {
  return withDetails(observations, options, (each) =>
    isStatefulSet(each) ? [...(each.clusterState?.members.keys() ?? [])] : undefined,
  );
}

/** By cluster, for the members that could be read and on which it is not placed. */
export function leftClaimsOf(observation: Observation): Map<string, string[]> {
  const { binding, details } = observation;
  const patterns = volumesOf(observation).flatMap(
    (volume) => (volume.source === 'template' && volume.pattern) || [],
  );
  const members = patterns.length > 0 ? [...(details?.memberClaims ?? [])] : [];
  const vacated = members.filter(([cluster]) => !isPlacedOn(binding, cluster));
  const isOwn = ({ name }: MemberClaim) => patterns.some((pattern) => pattern.test(name));
  return new Map(
    vacated.map(([cluster, claims]) => [
      cluster,
      claims.filter(isOwn).map(({ name }) => describeClaim(binding, name)),
    ]),
  );
}
