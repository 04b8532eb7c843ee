// Finds the templates that a command line chooses, whether or not they have a binding.
import { catchFailure, Failure } from '../../base/errors.ts';
import { didYouMean } from '../../base/text.ts';
import { describeWorkload, type Workload } from '../../karmada/api/binding.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import type { Selection } from '../../karmada/fleet/selection.ts';
import { isOfKind, typeOf } from '../../kube/kinds.ts';
import { matches } from '../../kube/labels.ts';
import { describeKey, type Resource } from '../../kube/objects.ts';
import { matchResource } from '../../kube/resource-names.ts';
import { claimOn } from '../claim.ts';
import { idOf, type ObjectId } from '../object-map.ts';
import type { Template } from '../templates.ts';
import type { StateReader } from './reader.ts';
import type { Gap, Scope } from './scope.ts';
import type { PropagationState } from './state.ts';

/** A selection whose types are resolved. */
export interface ResolvedSelection extends Pick<Selection, 'labels' | 'policy'> {
  named: { resource: Resource; name: string }[];
  kinds: Resource[];
  /** Absent with -A. */
  namespace?: string;
}

/** `more` are kinds that the fleet may not know yet. */
export async function resolveSelection(
  fleet: Fleet,
  selection: Selection,
  more: Resource[] = [],
): Promise<ResolvedSelection> {
  const resolve = async (spelling: string) => {
    const found = await catchFailure(fleet.resolveType(spelling));
    const resource = found instanceof Failure ? matchResource(spelling, more, () => {}) : found;
    if (resource) return resource;
    throw found;
  };
  const { labels, policy, allNamespaces } = selection;
  const kinds = await Promise.all(selection.types.map(resolve));
  const named = await Promise.all(
    selection.names.map(async ({ type, name }) => ({ resource: await resolve(type), name })),
  );
  return { named, kinds, labels, policy, namespace: allNamespaces ? undefined : fleet.namespace };
}

export function scopeOfChoice({ kinds, namespace }: ResolvedSelection): Scope {
  if (namespace === undefined) return undefined;
  return kinds.length === 0
    ? [namespace]
    : [...new Set(kinds.map(({ namespaced }) => (namespaced ? namespace : '')))];
}

export function namedWorkloads({ named, namespace }: ResolvedSelection): Workload[] {
  return named.map(({ resource, name }) => ({
    ...typeOf(resource),
    namespace: resource.namespaced ? namespace : undefined,
    name,
  }));
}

export const namedIds = (choice: ResolvedSelection): ObjectId[] => namedWorkloads(choice).map(idOf);

export function hasChosenPolicy(
  template: Template | undefined,
  { policy }: ResolvedSelection,
): boolean {
  if (policy === undefined) return true;
  const claim = template && claimOn(template);
  return claim !== undefined && [claim.name, describeKey(claim)].includes(policy);
}

/** Whether a template is among those chosen in bulk. */
export function isChosen(template: Template, choice: ResolvedSelection): boolean {
  const { kinds, labels = [] } = choice;
  const scope = scopeOfChoice(choice);
  return (
    (scope?.includes(template.metadata.namespace ?? '') ?? true) &&
    (kinds.length === 0 || kinds.some((kind) => isOfKind(template, kind))) &&
    matches(template.metadata.labels ?? {}, labels) &&
    hasChosenPolicy(template, choice)
  );
}

/** One for each name that no template has. */
export function missingNames(
  choice: ResolvedSelection,
  { templates }: PropagationState,
  gapIn: (kind: Resource) => Gap | undefined,
): Failure[] {
  const ids = namedIds(choice);
  return choice.named.flatMap(({ resource, name }, index) => {
    if (templates.get(ids[index] ?? '')) return [];
    const namespace = resource.namespaced ? choice.namespace : undefined;
    const others = templates.values(namespace ?? '').filter((each) => isOfKind(each, resource));
    const gap = gapIn(resource);
    const subject = describeWorkload({ kind: resource.kind, namespace, name });
    const hint =
      didYouMean(
        name,
        others.map(({ metadata }) => metadata.name),
      ) ?? gap?.reason;
    return new Failure(
      gap ? `${subject} has no binding, and may not exist` : `there is no ${subject}`,
      { hint },
    );
  });
}

/** `-l` cannot choose among templates whose labels are unknown. One that is gone has none. */
export function requireLabels(
  { labels }: ResolvedSelection,
  ids: ObjectId[],
  reader: StateReader,
): void {
  if (!labels) return;
  const { standIns, templates } = reader.state;
  for (const id of ids) {
    const [standIn, template] = [standIns.get(id), templates.get(id)];
    const isGone = reader.isLive && template !== undefined && !reader.gapIn(template);
    if (standIn?.hasLabels === false && !isGone) {
      throw new Failure(`-l needs the workloads' labels, and ${standIn.reason}`);
    }
  }
}
