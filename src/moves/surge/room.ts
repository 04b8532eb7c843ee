// What a surge needs while old and new replicas run side by side.
import { sumOf } from '../../base/collections.ts';
import { growthOf } from '../../karmada/api/targets.ts';
import { maxAvailableReplicas } from '../../scheduler/estimate/room.ts';
import { oldestScheduler, requestFor } from '../../scheduler/request.ts';
import { changesOf, type Plan } from '../plan.ts';

export interface SurgeRoom {
  peakReplicas: number;
  /** The replicas that each cluster must find room for, and how many fit. */
  gains: { cluster: string; replicas: number; room: number | undefined }[];
}

export function roomForSurge(plan: Plan): SurgeRoom {
  const { binding, observation } = plan;
  const changes = changesOf(plan);
  const { clusterState } = observation;
  const request = clusterState && requestFor(binding, {}, [], false, oldestScheduler(clusterState));
  const roomIn = (name: string) => {
    const member = clusterState?.members.get(name);
    return request && member?.capacity && maxAvailableReplicas(member, request).replicas;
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
