// Lists a kind in the namespaces that a question is about, with as few requests as are allowed.
import { catchFailure, Failure } from '../../base/errors.ts';
import { describeListFailure, type Fleet } from '../../karmada/fleet/fleet.ts';
import { isForbidden, isNotFound } from '../../kube/api/errors.ts';
import type { SelectorRequirement } from '../../kube/labels.ts';
import { qualifiedPlural, type RawObject, type Resource } from '../../kube/objects.ts';

/** Some namespaces, where '' stands for what is cluster-scoped; or else everything. */
export type Scope = readonly string[] | undefined;

/** Objects that cannot be read. Whatever is worked out without them says so. */
export class Gap {
  /** What is missing, and what would fix that. */
  readonly reason: string;
  readonly resource: Resource;

  constructor(resource: Resource, reason: string) {
    this.resource = resource;
    this.reason = reason;
  }
}

export function missingFromSnapshot(resource: Resource): Gap {
  return new Gap(
    resource,
    `the snapshot lacks ${qualifiedPlural(resource)}; \`snapshot --templates\` saves them`,
  );
}

async function listIn(fleet: Fleet, resource: Resource, namespaces: readonly string[]) {
  const eachInTurn = async () =>
    (await Promise.all(namespaces.map((each) => fleet.list(resource, each)))).flat();
  if (namespaces.length < 2) return eachInTurn();
  try {
    const all = await fleet.list(resource);
    return all.filter(({ metadata }) => namespaces.includes(metadata.namespace ?? ''));
  } catch (error) {
    if (isForbidden(error)) return eachInTurn();
    throw error;
  }
}

/** A kind that is not served has no objects. A cluster-scoped kind is listed whatever the scope. */
export async function listInScope(
  fleet: Fleet,
  resource: Resource,
  scope: Scope,
  labels?: SelectorRequirement[],
): Promise<RawObject[] | Gap> {
  const namespaces = resource.namespaced ? scope?.filter(Boolean) : undefined;
  const listed = await catchFailure(
    namespaces ? listIn(fleet, resource, namespaces) : fleet.list(resource, undefined, labels),
  );
  if (!(listed instanceof Failure)) return listed as RawObject[];
  if (isNotFound(listed)) return [];
  if (!isForbidden(listed)) throw listed;
  const permission = describeListFailure(listed, resource, namespaces?.join(', '));
  return new Gap(resource, `${resource.plural} cannot be read; ${permission}`);
}
