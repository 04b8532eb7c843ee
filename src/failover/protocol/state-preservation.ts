// Karmada's statePreservation: values from the old copy's status, as labels for the new copy.
import { JSONPath } from 'jsonpath-plus';
import { Failure } from '../../base/errors.ts';
import type { Binding } from '../../karmada/api/binding.ts';

/** Fills in a kubectl JSONPath template, such as `{ .job.id }`. Undefined if a field is missing. */
function render(template: string, status: object): string | undefined {
  let isComplete = true;
  const text = template.replace(/\{\s*\$?(.*?)\s*\}/g, (_, path: string) => {
    const found = JSONPath<unknown[]>({
      path: `$${path}`,
      json: status,
      eval: 'safe',
      ignoreEvalErrors: true,
    });
    isComplete &&= found.length > 0;
    return found
      .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)))
      .join(' ');
  });
  return isComplete ? text : undefined;
}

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
  const labels: Record<string, string> = {};
  for (const { aliasLabelName, jsonPath } of rules) {
    const value = status instanceof Object ? render(jsonPath, status) : undefined;
    if (value === undefined) {
      return new Failure(`the status on ${cluster} has no ${jsonPath} to preserve`);
    }
    labels[aliasLabelName] = value;
  }
  return labels;
}
