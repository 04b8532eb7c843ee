// What the scheduler is woken for, and what it writes to a binding.
import { isSameJson } from '../../base/json.ts';
import { admits } from '../../karmada/api/affinity.ts';
import { withAnnotations } from '../../karmada/api/binding-edits.ts';
import {
  failedScheduledCondition,
  isObserved,
  observedGroup,
  placedClusters,
  type Binding,
} from '../../karmada/api/binding.ts';
import { isReady, type Cluster, type Taint } from '../../karmada/api/cluster.ts';
import { tolerates } from '../../karmada/api/placement.ts';
import type { Release } from '../../karmada/api/releases.ts';
import { isSamePlacement } from '../../karmada/api/targets.ts';
import { isNamespace } from '../../kube/kinds.ts';
import type { ObjectId } from '../../propagation/object-map.ts';
import { inWrittenOrder, predict, type Prediction } from '../../scheduler/predict.ts';
import { APPLIED_PLACEMENT } from '../../scheduler/reasons.ts';
import { newKindUncertainty } from './definitions.ts';
import type { Replay } from './replay.ts';

function withResult(binding: Binding, prediction: Prediction, release: Release): Binding {
  const { failure, passes } = prediction;
  const scheduled = { type: 'Scheduled', status: failure ? 'False' : 'True', ...failure };
  const status = { ...binding.status, conditions: [scheduled] };
  if (failure && failure.reason !== 'NoClusterFit') {
    return {
      ...binding,
      status,
      spec: { ...binding.spec, clusters: unlessSame(binding, prediction) },
    };
  }
  const group = passes.findLast(({ decisive }) => decisive.targets)?.decisive.request.group;
  const applied = withAnnotations(binding, {
    [APPLIED_PLACEMENT]: JSON.stringify(binding.spec.placement),
  });
  const ordered = inWrittenOrder(prediction);
  const clusters =
    release.rounding === 'heaviestFirst'
      ? ordered.toSorted((a, b) => (b.replicas ?? 0) - (a.replicas ?? 0))
      : ordered;
  return {
    ...applied,
    spec: {
      ...binding.spec,
      clusters: clusters.length > 0 ? clusters : undefined,
      rescheduleTriggeredAt: failure && binding.spec.rescheduleTriggeredAt,
    },
    status: {
      ...status,
      schedulerObservingAffinityName: group?.affinityName ?? observedGroup(binding),
    },
  };
}

/** An earlier pass may have moved it before a later one failed. */
function unlessSame({ spec }: Binding, { after }: Prediction): Binding['spec']['clusters'] {
  return isSamePlacement(spec.clusters ?? [], after)
    ? spec.clusters
    : after.map((each) => ({ ...each }));
}

/**
 * A Namespace's binding takes over the Work that brought it to each member. So a cluster that
 * leaves the binding loses the Namespace, although Karmada sends Namespaces to every cluster.
 */
function withoutLeftClusters(binding: Binding, old: Binding): Binding {
  const left = placedClusters(old).filter((name) => !placedClusters(binding).includes(name));
  const requiredBy = binding.spec.requiredBy?.map((entry) => ({
    ...entry,
    clusters: entry.clusters?.filter(({ name }) => !left.includes(name)),
  }));
  return { ...binding, spec: { ...binding.spec, requiredBy } };
}

export function schedule(replay: Replay, id: ObjectId): void {
  const binding = replay.state.bindings.get(id);
  if (!binding) return;
  const prediction = predict(binding, replay.clusterState);
  if (!prediction.scheduleReason) return;
  for (const each of prediction.uncertainties) replay.addUncertainty(id, each);
  replay.addUncertainty(id, newKindUncertainty(replay, binding.spec.resource));
  replay.trace(id).isScheduled = true;
  replay.trace(id).alternatives = prediction.alternatives;
  const result = withResult(binding, prediction, replay.release);
  const next = isNamespace(binding.spec.resource) ? withoutLeftClusters(result, binding) : result;
  replay.setBinding(id, next, { byScheduler: true });
}

/** Of several affinity groups, only the one in use is asked. */
function concerns(binding: Binding, cluster: Cluster, release: Release): boolean {
  const { clusterAffinity, clusterAffinities: groups } = binding.spec.placement ?? {};
  if (!groups?.length) return admits(clusterAffinity, cluster, release);
  const inUse = groups.find(({ affinityName }) => affinityName === observedGroup(binding));
  return !isObserved(binding) || admits(inUse ?? groups[0], cluster, release);
}

/** Every failure but NoClusterFit is tried again and again. */
function isRetried(binding: Binding): boolean {
  const failure = failedScheduledCondition(binding);
  return failure !== undefined && failure.reason !== 'NoClusterFit';
}

function mayBeEvicted({ spec }: Binding, old: Cluster | undefined, now: Cluster): boolean {
  const { clusterTolerations = [] } = spec.placement ?? {};
  const isNew = (taint: Taint) => !old?.spec?.taints?.some((each) => isSameJson(each, taint));
  const isToleratedForGood = (taint: Taint) =>
    clusterTolerations.some(
      (each) => tolerates(each, taint) && each.tolerationSeconds === undefined,
    );
  return (now.spec?.taints ?? []).some(
    (taint) => taint.effect === 'NoExecute' && isNew(taint) && !isToleratedForGood(taint),
  );
}

/** A cluster that joins wakes bindings once it is Ready, when Karmada lifts its taint. */
export function wakeCluster(replay: Replay, old: Cluster | undefined, now: Cluster): void {
  const watched = ({ metadata, spec }: Cluster) => [
    metadata.labels,
    metadata.deletionTimestamp,
    spec,
  ];
  const wakesAny = old ? !isSameJson(watched(old), watched(now)) : isReady(now);
  if (!wakesAny) return;
  const { name } = now.metadata;
  for (const [id, binding] of replay.state.bindings.entries()) {
    if (!binding.spec.placement) continue;
    const isConcerned = [now, old ?? now].some((each) => concerns(binding, each, replay.release));
    if (isConcerned || isRetried(binding)) replay.toSchedule.add(id);
    if (
      replay.setting.model.gates.Failover &&
      placedClusters(binding).includes(name) &&
      mayBeEvicted(binding, old, now)
    ) {
      replay.addUncertainty(
        id,
        `the NoExecute taint evicts it from ${name} if Karmada runs with --enable-no-execute-taint-eviction; \`failover simulate\` shows that`,
      );
    }
  }
}
