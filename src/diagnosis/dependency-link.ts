// Whether what a workload's pods refer to is sent along with it.
import { listed } from '../base/text.ts';
import type { Binding, Workload } from '../karmada/api/binding.ts';
import { workTargetsOf } from '../propagation/attach.ts';
import { idOf, type ObjectId } from '../propagation/object-map.ts';
import { isInEveryNamespace, isOptionalIn } from '../propagation/optional-references.ts';
import type { PropagationState } from '../propagation/state/state.ts';
import { reportFrom } from '../status/copy.ts';
import type { TemplateFacts } from './facts.ts';
import { problem, type Problem } from './problem.ts';

export interface DependencyStatus {
  id: ObjectId;
  workload: Workload;
  /** The workload's clusters to which Karmada does not send it, and those that refuse it. */
  unsentTo: string[];
  refusedBy: string[];
  problem?: Problem;
}

function problemOf(
  { workload, unsentTo, refusedBy }: DependencyStatus,
  parent: Binding,
  isBound: boolean,
): Problem | undefined {
  const name = `${workload.kind} ${workload.name}`;
  const about = (clusters: string[], message: string, hint: string) => ({
    ...problem('MissingDependency', 'health', message, hint),
    cluster: clusters[0],
    gist: `it needs ${name}`,
  });
  if (refusedBy.length > 0) {
    return about(
      refusedBy,
      `it needs ${name}, which fails to apply on ${listed(refusedBy)}`,
      `the status of ${name} says why`,
    );
  }
  if (unsentTo.length === 0) return undefined;
  const message = `it needs ${name}, which Karmada does not send to ${listed(unsentTo)}`;
  if (!parent.spec.propagateDeps) {
    return about(
      unsentTo,
      message,
      'unless the members have their own, set propagateDeps: true in its policy',
    );
  }
  return about(
    unsentTo,
    message,
    isBound
      ? 'it should follow in a moment'
      : 'the control plane has no such object; create it there',
  );
}

export function dependenciesOf(
  { binding, template, references }: TemplateFacts,
  { bindings }: PropagationState,
): DependencyStatus[] {
  if (!binding || references.length === 0) return [];
  const clusters = workTargetsOf(binding).map(({ name }) => name);
  return references.flatMap(({ apiVersion, kind, namespace, name }) => {
    if (name === undefined || isInEveryNamespace({ kind, name })) return [];
    const workload = { apiVersion, kind, namespace, name };
    const id = idOf(workload);
    const own = bindings.get(id);
    if (!own && isOptionalIn(template, workload)) return [];
    const reached = own ? workTargetsOf(own).map((target) => target.name) : [];
    const status = {
      id,
      workload,
      unsentTo: clusters.filter((cluster) => !reached.includes(cluster)),
      refusedBy: clusters.filter((cluster) => own && reportFrom(own, cluster)?.appliedMessage),
    };
    return { ...status, problem: problemOf(status, binding, own !== undefined) };
  });
}
