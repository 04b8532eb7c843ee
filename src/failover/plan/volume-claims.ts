// What an eviction does to a workload's volume claims, in words.
import { listed } from '../../base/text.ts';
import {
  describeWorkload,
  describeWorkloadOf,
  isPlacedOn,
  type Binding,
} from '../../karmada/api/binding.ts';
import { isRequiredOn, pinsOn } from '../../karmada/api/pins.ts';
import { holdsData } from '../../moves/data.ts';
import type { Risk } from '../../moves/risks.ts';
import { declaredDependencies } from '../../propagation/dependencies.ts';
import type { Observation } from '../protocol/observation.ts';
import { isData } from '../protocol/pinning.ts';

/** Whether something other than the owner puts or keeps the claim on the cluster. */
function isShared(claim: Binding, owner: string | undefined, cluster: string): boolean {
  const users = (claim.spec.requiredBy ?? [])
    .map(({ name }) => name)
    .filter((name) => name !== owner && name !== claim.metadata.name);
  return (
    isPlacedOn(claim, cluster) ||
    users.some((user) => isRequiredOn(claim, user, cluster)) ||
    pinsOn(claim).some((pin) => pin.owner !== owner && pin.cluster === cluster)
  );
}

function claimsOf({ binding, dependencies }: Observation): Map<string, Binding | undefined> {
  const declared = declaredDependencies(binding).filter(holdsData);
  return new Map([
    ...declared.map((claim) => [describeWorkload(claim), undefined] as const),
    ...dependencies.filter(isData).map((claim) => [describeWorkloadOf(claim), claim] as const),
  ]);
}

/** `only` narrows it to the claims of those names. */
export function claimRisks(
  observation: Observation,
  cluster: string,
  deletesData = false,
  only?: string[],
): Risk[] {
  const owner = observation.binding.metadata.name;
  return [...claimsOf(observation)]
    .filter(([name]) => only?.includes(name) ?? true)
    .map(([name, claim]) => {
      if (!deletesData) return { key: `keep ${name}`, message: `${name} stays on ${cluster}` };
      return claim && isShared(claim, owner, cluster)
        ? {
            key: `keep ${name}`,
            message: `${name} stays on ${cluster}, where something else still needs it`,
          }
        : { key: `delete ${name}`, message: `${name} is deleted, with its data, from ${cluster}` };
    });
}

/** What the replacement finds in its volumes on the clusters that are new to it. */
export function volumeRisks(observation: Observation, gained: string[]): Risk[] {
  const claims = [...claimsOf(observation).values()];
  const isThere = (claim: Binding | undefined, cluster: string) =>
    claim && isShared(claim, undefined, cluster);
  const reused = gained.filter((cluster) => claims.some((claim) => isThere(claim, cluster)));
  const isAnyEmpty = gained.some((cluster) => claims.some((claim) => !isThere(claim, cluster)));
  const stale = `the replacement uses the volume that is on ${listed(reused)} already, whose data may be stale`;
  return [
    ...(isAnyEmpty
      ? [{ key: 'empty', message: 'the replacement starts with an empty volume' }]
      : []),
    ...(reused.length > 0 ? [{ key: 'stale', message: stale }] : []),
  ];
}
