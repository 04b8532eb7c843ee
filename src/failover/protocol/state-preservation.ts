// Karmada's statePreservation: values from the old copy's status, as labels for the new copy.
import { Failure } from '../../base/errors.ts';
import { isObject } from '../../base/json.ts';
import type { Binding } from '../../karmada/api/binding.ts';
import { renderJsonPath } from '../../kube/jsonpath/render.ts';

/** The labels that the policy's statePreservation carries from the old copy's status to the new. */
export function preservedState(
  binding: Binding,
  cluster: string,
): Record<string, string> | Failure | undefined {
  const rules = binding.spec.failover?.application?.statePreservation?.rules ?? [];
  if (rules.length === 0) return undefined;
  const status = binding.status?.aggregatedStatus?.find(
    ({ clusterName }) => clusterName === cluster,
  )?.status;
  if (!isObject(status)) return new Failure(`${cluster} has reported no status to preserve`);
  const labels: Record<string, string> = {};
  for (const { aliasLabelName, jsonPath } of rules) {
    const value = renderJsonPath(jsonPath, status);
    if (value instanceof Failure) {
      return new Failure(
        `statePreservation cannot evaluate ${jsonPath} on the status from ${cluster}: ${value.message}`,
      );
    }
    labels[aliasLabelName] = value;
  }
  return labels;
}
