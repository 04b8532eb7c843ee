// Finds the namespaces in which a change creates objects, and that do not exist.
import { catchFailure, type Warn } from '../../base/errors.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { isNamespace, NAMESPACE_TYPE } from '../../kube/kinds.ts';
import type { Edit } from './edit.ts';

/** It is no error, since Helm and Argo CD can create one. One that cannot be read is taken to exist. */
export async function warnOfMissingNamespaces(
  edits: Edit[],
  fleet: Fleet,
  warn: Warn,
): Promise<void> {
  const unproven = new Set(edits.flatMap(({ object }) => object.namespace ?? []));
  for (const { object, action } of edits) {
    if (isNamespace(object)) unproven.delete(object.name);
    else if (action !== 'create') unproven.delete(object.namespace ?? '');
  }
  const resource = unproven.size > 0 && (await fleet.resourceFor(NAMESPACE_TYPE));
  if (!resource) return;
  for (const name of unproven) {
    if (await catchFailure(fleet.find(resource, { name }))) continue;
    warn(
      `the namespace ${name} does not exist and is not in the change, so kubectl apply would fail`,
    );
  }
}
