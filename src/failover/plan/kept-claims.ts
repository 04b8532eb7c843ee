// What becomes of the volume claims that an earlier move has kept on a cluster.
import { describeWorkloadOf, isPlacedOn } from '../../karmada/api/binding.ts';
import { usersOn } from '../../karmada/api/pins.ts';
import type { Observation } from '../../moves/observation.ts';
import { keptData } from '../../moves/pinning.ts';
import { dataRisk, type Risk } from '../../moves/risks.ts';

export function keptClaimRisks(
  observation: Observation,
  clusters: readonly string[],
  deletesData: boolean,
): Risk[] {
  const owner = observation.binding.metadata.name;
  const kept = keptData(observation).filter(({ cluster }) => clusters.includes(cluster));
  return kept.map(({ claim, cluster }) => {
    const name = describeWorkloadOf(claim);
    const isShared =
      isPlacedOn(claim, cluster) || usersOn(claim, cluster).some((user) => user !== owner);
    const fate = isShared
      ? `stays on ${cluster}, where something else still needs it`
      : `would be deleted from ${cluster}, with its data`;
    return dataRisk(`${name} ${deletesData ? fate : `stays on ${cluster}`}`);
  });
}
