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

/** Scaling goes on while any other condition is False. */
export function blocksScaling({ type, status }: Condition): boolean {
  return status === 'False' && (type === 'AbleToScale' || type === 'ScalingActive');
}
