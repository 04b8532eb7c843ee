// Reads the FederatedHPA and the workload that a simulation starts from.
import { Failure } from '../../base/errors.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import { validateOrThrow } from '../../kube/schema.ts';
import { metricsOf } from '../calculator/metrics.ts';
import type { MetricsSource } from '../inputs/metrics-source.ts';
import { autoscalerSchema } from '../schemas.ts';
import type { Scenario } from './simulate.ts';

export async function readScenario(source: MetricsSource, name: string): Promise<Scenario> {
  const { namespace } = source.fleet;
  const found = await source.fleet.find(AUTOSCALERS, { namespace, name });
  if (!found) throw new Failure(`there is no FederatedHPA "${name}" in namespace ${namespace}`);
  const autoscaler = validateOrThrow(autoscalerSchema, found);
  const [target, template] = await Promise.all([
    source.target(autoscaler, []),
    source.template(autoscaler),
  ]);
  const { kind, name: targetName } = autoscaler.spec.scaleTargetRef;
  if (!target || !template) {
    throw new Failure(`its target, ${kind} ${namespace}/${targetName}, cannot be found`);
  }
  return {
    autoscaler,
    metrics: metricsOf(autoscaler),
    replicas: target.replicas,
    podSpec: template.spec.template?.spec ?? {},
  };
}
