// What `kubectl delete` takes away, with all that goes along.
import { Failure } from '../../base/errors.ts';
import { describeObject } from '../../karmada/api/policy.ts';
import { defines, isDefinition, isNamespace } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { idOfObject } from '../../propagation/object-map.ts';
import type { PropagationState } from '../../propagation/state/state.ts';
import { referenceTo } from '../../propagation/templates.ts';
import { roleOf, type Edit } from './edit.ts';
import { locationOf, type ChangeObject } from './written.ts';

const PROTECTION = 'resourcetemplate.karmada.io/deletion-protected';

export function deletionOf(object: KubeObject): Edit {
  return {
    role: roleOf(object),
    id: idOfObject(object),
    object: referenceTo(object),
    action: 'delete',
  };
}

/** A Namespace takes its objects with it, and a CRD those of its kind. */
function contentsOf(
  owner: KubeObject,
  { templates, policies, overrides }: PropagationState,
): KubeObject[] {
  const { name } = owner.metadata;
  if (isNamespace(owner)) {
    return [templates, policies, overrides].flatMap<KubeObject>((all) => all.values(name));
  }
  return isDefinition(owner) ? templates.values().filter((each) => defines(owner, each)) : [];
}

export function deletionsOf(
  written: ChangeObject,
  live: KubeObject,
  state: PropagationState,
): Edit[] {
  if (live.metadata.labels?.[PROTECTION] === 'Always') {
    throw new Failure(
      `deleting ${describeObject(live)} would be refused: it has the label ${PROTECTION}=Always`,
      {
        location: locationOf(written.manifest),
      },
    );
  }
  // What is known of the live object may be only its name.
  const contents = contentsOf({ ...written.object, ...live }, state);
  return [live, ...contents].map(deletionOf);
}
