// What a surge needs while old and new replicas run side by side.
import { sumOf } from '../../base/collections.ts';
import { growthOf } from '../../karmada/api/targets.ts';
import { estimateReplicas, resourceRequestOf } from '../../scheduler/estimate/capacity.ts';
import { changesOf, type Plan } from '../plan.ts';

export interface SurgeRoom {
  peakReplicas: number;
  /** The replicas that each cluster must find room for, and how many fit. */
  gains: { cluster: string; replicas: number; room: number | undefined }[];
}

export function roomForSurge(plan: Plan): SurgeRoom {
  const { binding, observation } = plan;
  const changes = changesOf(plan);
  const { replicaRequirements } = binding.spec;
  const request = replicaRequirements && resourceRequestOf(replicaRequirements.resourceRequest);
  const roomIn = (name: string) => {
    const capacity = observation.clusterState?.members.get(name)?.capacity;
    return capacity && estimateReplicas(capacity, request).replicas;
  };
  return {
    peakReplicas: sumOf(changes, ({ before = 0, after = 0 }) => Math.max(before, after)),
    gains: changes
      .filter((change) => growthOf(change) > 0)
      .map((change) => ({
        cluster: change.name,
        replicas: growthOf(change),
        room: roomIn(change.name),
      })),
  };
}
