// What keeps the calculator from making any decision.
import type { Obstacle } from './autoscaler-input.ts';
import { assignedTo, type CalculatorInput } from './calculator-input.ts';

export function obstacleTo({ input, fixes, readable }: CalculatorInput): Obstacle | undefined {
  const { obstacle, current, members } = input;
  if (obstacle?.reason === 'FailedGetScaleTargetRef') return obstacle;
  if (current === 0 && fixes.has('zeroReplicas')) {
    return {
      type: 'ScalingActive',
      reason: 'ScalingDisabled',
      message: 'the target has no replicas, which switches scaling off',
    };
  }
  if (obstacle || assignedTo(readable) > 0) return obstacle;
  return members.some(({ assigned }) => assigned !== undefined)
    ? {
        type: 'AbleToScale',
        reason: 'FailedGetScale',
        message: 'none of the members that hold it can be read',
      }
    : {
        type: 'AbleToScale',
        reason: 'FailedGetTargetClusters',
        message: 'it is not scheduled to any cluster',
      };
}
