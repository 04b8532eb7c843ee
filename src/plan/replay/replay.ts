// One run of Karmada's controllers over a change. Only what the change wakes is looked at again.
import type { Failure } from '../../base/errors.ts';
import { isSameJson } from '../../base/json.ts';
import type { Meter } from '../../base/meter.ts';
import type { Runner } from '../../interpreter/runner.ts';
import type { Binding, Target } from '../../karmada/api/binding.ts';
import type { Cluster } from '../../karmada/api/cluster.ts';
import type { Release } from '../../karmada/api/releases.ts';
import type { ObjectType } from '../../kube/kinds.ts';
import type { Resource } from '../../kube/objects.ts';
import type { DependencyReference } from '../../propagation/attach.ts';
import type { ClaimDecision } from '../../propagation/policy-choice.ts';
import { isClaimed } from '../../propagation/claim.ts';
import type { ObjectId } from '../../propagation/object-map.ts';
import type { Rendering } from '../../propagation/render.ts';
import { Interpreter } from '../../propagation/rules/interpreter.ts';
import type { Gap } from '../../propagation/state/scope.ts';
import { copyState, type HeldWork, type PropagationState } from '../../propagation/state/state.ts';
import { buildClusterState, type ClusterState } from '../../scheduler/cluster-state.ts';
import type { SchedulerModel } from '../../scheduler/model.ts';

export interface ReplayOptions {
  model: SchedulerModel;
  /** One of those that the model's version allows. The scheduler tries them all by itself. */
  release: Release;
  runner: Runner;
  meter: Meter;
  malformedClusters: Failure[];
  gapIn: (type: ObjectType | Resource) => Gap | undefined;
  /** As after a restart of Karmada's controller, or an edit of each template. */
  landsLazyEdits?: boolean;
  /** As when the scheduler moves a binding before its old Works are rendered again. */
  schedulesFirst?: boolean;
  /** For new templates. */
  uid?: string;
}

/** What happened to one template on the way. */
export interface TemplateTrace {
  decision?: ClaimDecision;
  /** Its policy is Lazy, and so has not refreshed its binding. */
  isWaiting?: boolean;
  /** A script for its replicas or dependencies fails. */
  ruleFailure?: Failure;
  isBindingChanged?: boolean;
  isScheduled?: boolean;
  /** Where the scheduler might put it instead. */
  alternatives?: Target[][];
  renderings?: Map<string, Rendering | Failure>;
  /** Set if an override policy that selects it has changed. */
  hasNewOverrides?: boolean;
  /** By cluster, each Work that was deleted as it was then; and whether all were gone at once. */
  deletedFrom: Map<string, HeldWork>;
  wasEmptied?: boolean;
  uncertainties: Set<string>;
}

export class Replay {
  readonly before: PropagationState;
  readonly state: PropagationState;
  readonly setting: ReplayOptions;
  readonly interpreter: Interpreter;
  readonly traces = new Map<ObjectId, TemplateTrace>();
  /** The kinds that were looked for, which must have been read for the result to hold. */
  readonly soughtTypes: DependencyReference[] = [];
  /** The queues of the scheduler, of the controller for dependencies, and of the one for Works. */
  readonly toSchedule = new Set<ObjectId>();
  readonly toDistribute = new Set<ObjectId>();
  readonly toRender = new Set<ObjectId>();
  /** The kinds that members gain with this change, each as `apps/v1 Deployment`. */
  readonly arrivingKinds = new Set<string>();
  /** Whether `schedulesFirst` could make a difference. */
  racesScheduler = false;
  private builtClusters: ClusterState | undefined;

  constructor(before: PropagationState, setting: ReplayOptions) {
    this.before = before;
    this.state = copyState(before);
    this.setting = setting;
    this.interpreter = new Interpreter(this.state, setting.runner, setting.release);
  }

  get clusterState(): ClusterState {
    const { malformedClusters: failures, model } = this.setting;
    this.builtClusters ??= buildClusterState(
      { objects: [...this.state.clusters.values()], failures },
      model,
    );
    return this.builtClusters;
  }

  get release(): Release {
    return this.setting.release;
  }

  setCluster(cluster: Cluster): void {
    this.state.clusters.set(cluster.metadata.name, cluster);
    this.builtClusters = undefined;
  }

  trace(id: ObjectId): TemplateTrace {
    const trace = this.traces.get(id) ?? { deletedFrom: new Map(), uncertainties: new Set() };
    this.traces.set(id, trace);
    return trace;
  }

  addUncertainty(id: ObjectId, uncertainty: string | undefined): void {
    if (uncertainty !== undefined) this.trace(id).uncertainties.add(uncertainty);
  }

  /** A new spec is a new generation, which wakes every controller. A new claim wakes the scheduler. */
  setBinding(id: ObjectId, binding: Binding | undefined, { byScheduler = false } = {}): void {
    const old = this.state.bindings.get(id);
    this.state.bindings.set(id, binding);
    if (binding && isClaimed(binding) && !(old && isClaimed(old))) this.toSchedule.add(id);
    if (isSameJson(old?.spec, binding?.spec)) return;
    this.trace(id).isBindingChanged = true;
    if (!byScheduler) this.toSchedule.add(id);
    if (old?.spec.propagateDeps || binding?.spec.propagateDeps) this.toDistribute.add(id);
    this.toRender.add(id);
  }
}

/** Empties a queue. */
export function drain(queue: Set<ObjectId>): ObjectId[] {
  const ids = [...queue];
  queue.clear();
  return ids;
}
