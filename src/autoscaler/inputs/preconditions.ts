// What must hold of a FederatedHPA's workload before its members are worth reading.
import { Failure } from '../../base/errors.ts';
import type { Binding } from '../../karmada/api/binding.ts';
import type { SelectorRequirement } from '../../kube/labels.ts';
import type { Obstacle } from '../calculator/autoscaler-input.ts';
import type { Autoscaler } from '../schemas.ts';
import type { ScaleTarget } from './metrics-source.ts';

type Checked = { obstacle: Obstacle } | { binding: Binding; selector: SelectorRequirement[] };

function blocked(type: Obstacle['type'], reason: string, message: string): Checked {
  return { obstacle: { type, reason, message } };
}

export function checkScalable(
  { spec: { scaleTargetRef } }: Autoscaler,
  target: ScaleTarget | Failure | undefined,
  binding: Binding | Failure | undefined,
  rival: Autoscaler | undefined,
): Checked {
  const workload = `${scaleTargetRef.kind} ${scaleTargetRef.name}`;
  if (!target || target instanceof Failure) {
    const message = target?.message ?? `${workload} does not exist, or has no scale subresource`;
    return blocked('AbleToScale', 'FailedGetScaleTargetRef', message);
  }
  if (!binding || binding instanceof Failure) {
    const message = binding?.message ?? `${workload} is not propagated by any policy`;
    return blocked('AbleToScale', 'FailedGetBinding', message);
  }
  if (rival) {
    const message = `FederatedHPA ${rival.metadata.name} scales ${workload} too`;
    return blocked('ScalingActive', 'AmbiguousSelector', message);
  }
  const { selector = [] } = target;
  if (selector.length === 0 && binding.spec.clusters?.length) {
    const failures = [...target.selectorFailures].map(
      ([member, { message }]) => `${member} cannot be asked for it: ${message}`,
    );
    const message =
      failures.length > 0
        ? `${workload} has no pod selector on the control plane, and ${failures.join('; ')}`
        : `${workload} shows no pod selector`;
    return blocked('ScalingActive', 'InvalidSelector', message);
  }
  return { binding, selector };
}
