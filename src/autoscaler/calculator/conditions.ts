// The conditions in a FederatedHPA's status.
import type { Condition } from '../../kube/objects.ts';

export function condition(
  type: string,
  holds: boolean,
  reason: string,
  message: string,
): Condition {
  return { type, status: holds ? 'True' : 'False', reason, message };
}

/** `ScalingLimited` is the one condition that is False when all is well. */
export function blocksScaling({ type, status }: Condition): boolean {
  return status === 'False' && type !== 'ScalingLimited';
}
