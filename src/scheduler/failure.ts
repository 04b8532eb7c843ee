// The ways in which Karmada's scheduler fails to place a binding.
/** Why a pass found no placement. Only NoClusterFit empties the binding's clusters. */
export interface SchedulingFailure {
  reason: 'NoClusterFit' | 'Unschedulable' | 'SchedulerError';
  message: string;
}

export function isSchedulingFailure(value: object): value is SchedulingFailure {
  return 'reason' in value;
}
