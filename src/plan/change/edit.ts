// One object of a change, as the server has it before and after.
import type { Customization } from '../../interpreter/customization.ts';
import type { Workload } from '../../karmada/api/binding.ts';
import type { Cluster } from '../../karmada/api/cluster.ts';
import type { OverridePolicy, Policy } from '../../karmada/api/policy.ts';
import * as resources from '../../karmada/api/resources.ts';
import { isOfKind, type ObjectType } from '../../kube/kinds.ts';
import type { RawObject, Resource } from '../../kube/objects.ts';
import type { ObjectId } from '../../propagation/object-map.ts';
import { isTemplateKind, type Template } from '../../propagation/templates.ts';

/** What is stored afterwards. It is absent for a deletion. */
export type StoredObject =
  | { role: 'policy'; after?: Policy }
  | { role: 'override'; after?: OverridePolicy }
  | { role: 'cluster'; after?: Cluster }
  | { role: 'customization'; after?: Customization }
  | { role: 'template'; after?: Template }
  /** One of Karmada's that has no part in propagation, or whose part is not modelled. */
  | { role: 'other'; after?: RawObject };

export type EditRole = StoredObject['role'];

export type Edit = StoredObject & {
  id: ObjectId;
  object: Workload;
  /** `touch` changes nothing but kubectl's annotation, which wakes a template all the same. */
  action: 'create' | 'update' | 'delete' | 'touch' | 'none';
  /** Set where a policy's patch only takes defaults out, which the webhook puts back. */
  storesNothing?: boolean;
  /** What is in doubt about the object that results. */
  uncertainty?: string;
  /** The edit as Helm or server-side apply would make it, where that is not kubectl's. */
  replacement?: Edit;
};

/** The server picks the UID of a new object. Karmada breaks ties by it, and these break them both ways. */
export const NEW_UID = '00000000-0000-4000-8000-000000000000';
export const OTHER_NEW_UID = '00000000-0000-4000-8000-000000000001';

export const UNKNOWN_VALUES =
  "the snapshot lacks the Secret's values, so whether they change is unknown";

export const changesObject = ({ action }: Edit) => action !== 'none' && action !== 'touch';

export function roleOf(type: ObjectType): EditRole {
  const is = (...kinds: Resource[]) => kinds.some((kind) => isOfKind(type, kind));
  if (is(resources.POLICIES, resources.CLUSTER_POLICIES)) return 'policy';
  if (is(resources.OVERRIDE_POLICIES, resources.CLUSTER_OVERRIDE_POLICIES)) return 'override';
  if (is(resources.CLUSTERS)) return 'cluster';
  if (is(resources.CUSTOMIZATIONS)) return 'customization';
  return isTemplateKind(type) ? 'template' : 'other';
}
