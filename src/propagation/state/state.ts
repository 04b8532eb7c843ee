// All that the stages from a template to its Works depend on.
import type { JsonObject } from '../../base/json.ts';
import type { Customization } from '../../interpreter/customization.ts';
import type { Binding } from '../../karmada/api/binding.ts';
import type { Cluster } from '../../karmada/api/cluster.ts';
import type { OverridePolicy, Policy } from '../../karmada/api/policy.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { ObjectMap, type ObjectId } from '../object-map.ts';
import type { Template } from '../templates.ts';

/** What one cluster's Work holds. */
export interface HeldWork {
  /** Absent where it is not known. */
  manifest?: JsonObject;
  /** Set where an unknown manifest is another than before. */
  isRewritten?: boolean;
  isSuspended: boolean;
  /** Whether the member keeps the object when the Work goes. */
  isPreserved: boolean;
  /** The Work itself, if it was read. */
  source?: KubeObject;
}

/** By cluster. */
export type HeldWorks = ReadonlyMap<string, HeldWork>;

export const NO_WORKS: HeldWorks = new Map();

/** An object that could not be read, and that is pieced together from bindings. */
export interface StandIn {
  /** Why, and what would fix that. */
  reason: string;
  hasLabels: boolean;
}

/** A binding and its Works go by the ID of their template. */
export interface PropagationState {
  clusters: Map<string, Cluster>;
  policies: ObjectMap<Policy>;
  overrides: ObjectMap<OverridePolicy>;
  customizations: Map<string, Customization>;
  webhooks: KubeObject[];
  /** The kinds whose bindings have replicas, although on some release no known rule gives them any. */
  unexplainedKinds: Set<string>;
  templates: ObjectMap<Template>;
  bindings: ObjectMap<Binding>;
  works: ObjectMap<HeldWorks>;
  standIns: Map<ObjectId, StandIn>;
}

export function emptyState(): PropagationState {
  return {
    clusters: new Map(),
    policies: new ObjectMap(),
    overrides: new ObjectMap(),
    customizations: new Map(),
    webhooks: [],
    unexplainedKinds: new Set(),
    templates: new ObjectMap(),
    bindings: new ObjectMap(),
    works: new ObjectMap(),
    standIns: new Map(),
  };
}

/** The objects themselves are never changed, and so are shared. */
export function copyState(state: PropagationState): PropagationState {
  return {
    ...state,
    clusters: new Map(state.clusters),
    policies: state.policies.copy(),
    overrides: state.overrides.copy(),
    customizations: new Map(state.customizations),
    templates: state.templates.copy(),
    bindings: state.bindings.copy(),
    works: state.works.copy(),
    standIns: new Map(state.standIns),
  };
}
