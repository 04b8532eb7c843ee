// All that is known about one workload when a move is planned, checked or taken a step further.
import type { JsonObject } from '../base/json.ts';
import type { ReplicaRequirements } from '../karmada/api/binding-schema.ts';
import { keyOf, type Binding, type Target } from '../karmada/api/binding.ts';
import { ownersOf, pinsOn } from '../karmada/api/pins.ts';
import type { Work } from '../karmada/api/work.ts';
import { NO_WORKS } from '../karmada/fleet/works.ts';
import { describeKey } from '../kube/objects.ts';
import type { BindingIndex } from '../propagation/dependencies.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';
import { copyOn, type Copy } from '../status/copy.ts';
import { mayHaveStuckSettings } from './pinned-settings.ts';

export interface MemberClaim {
  name: string;
  /** Whether the workload owns it, so that the member deletes it with the workload. */
  isOwned: boolean;
}

export interface Observation {
  binding: Binding;
  /** The API server's time. */
  now: number;
  /** Undefined for a user who may not list Clusters. */
  clusterState: ClusterState | undefined;
  /** The bindings that follow it, or that are pinned for it. */
  dependencies: Binding[];
  /** By cluster, for the clusters that were asked about. Absent where there is no Work. */
  works: ReadonlyMap<string, Work>;
  /** The names of the deleted workloads that still have pins on this binding. */
  deletedOwners?: string[];
  /** The other workloads that need a pinned dependency whose settings may be stuck. */
  coOwners?: Binding[];
  /** Read only for a workload that would move. */
  details?: Details;
}

export interface Details {
  /** The workload's own object, where no Work shows a manifest. */
  template?: JsonObject;
  /** By cluster, what Karmada would send there now. Absent if no override that was read could matter. */
  rendered?: ReadonlyMap<string, JsonObject>;
  /** By cluster, why Karmada could send nothing there. */
  overrideFailures?: ReadonlyMap<string, string>;
  /** Set if neither its Works nor all its overrides may be read, so that the template proves little. */
  areOverridesUnknown?: boolean;
  /** The bindings of the claims that it mounts. Absent if one may exist that was not seen. */
  claimBindings?: Binding[];
  /** The claims in its namespace, for each member that could be read. */
  memberClaims: ReadonlyMap<string, MemberClaim[]>;
  /** Undefined if the customizations may not be listed. */
  hasHealthRule: boolean | undefined;
  /** For a check of the nodes: by cluster, what its pods need, where the binding may not tell. */
  requirements?: ReadonlyMap<string, ReplicaRequirements>;
}

export function copyIn({ binding, clusterState }: Observation, target: Target): Copy {
  return copyOn(binding, target, clusterState?.members);
}

/** From the bindings alone, with no request. */
export function observationOf(
  binding: Binding,
  index: BindingIndex,
  clusterState: ClusterState | undefined,
  now: number,
): Observation {
  const isDeleted = (name: string) =>
    index.isComplete && !index.get(describeKey({ ...binding.metadata, name }));
  const deletedOwners = pinsOn(binding)
    .map(({ owner }) => owner)
    .filter(isDeleted);
  const dependencies = index.dependenciesOf(keyOf(binding));
  const coOwners = dependencies
    .filter(mayHaveStuckSettings)
    .flatMap(ownersOf)
    .flatMap((key) => (key === keyOf(binding) ? [] : (index.get(key) ?? [])));
  return {
    binding,
    now,
    clusterState,
    dependencies,
    works: NO_WORKS,
    deletedOwners,
    coOwners,
    details: undefined,
  };
}
