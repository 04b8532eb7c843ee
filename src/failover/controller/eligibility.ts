// Whether the controller would act on a workload that turned unhealthy, and if not, why.
import { textAt } from '../../base/json.ts';
import { isWorkload, type Binding } from '../../karmada/api/binding.ts';
import { OUR_PREFIX } from '../../karmada/api/resources.ts';
import { groupOf, type KubeObject } from '../../kube/objects.ts';
import { holdsData } from '../../moves/data.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { SKIP_REASONS } from '../../scheduler/explain/messages.ts';
import { skipReasonOf } from '../../scheduler/reasons.ts';
import { healthIn } from '../../status/health.ts';
import { hasFallback } from '../plan/relocation.ts';
import { evictionsOf, tasksOf } from '../protocol/eviction.ts';

/** Set to "true" on a binding, it keeps the controller from evicting that workload. */
const PAUSE = `${OUR_PREFIX}/pause-failover`;

/** The kinds for which Karmada ships a health rule, by group. */
const BUNDLED_HEALTH_RULES: Record<string, string> = {
  '': 'PersistentVolumeClaim Pod Service',
  apps: 'DaemonSet Deployment ReplicaSet StatefulSet',
  'apps.kruise.io': 'BroadcastJob CloneSet DaemonSet SidecarSet StatefulSet UnitedDeployment',
  'argoproj.io': 'Workflow',
  'batch.volcano.sh': 'Job',
  'flink.apache.org': 'FlinkDeployment',
  'helm.toolkit.fluxcd.io': 'HelmRelease',
  'kubeflow.org': 'MPIJob Notebook PyTorchJob TFJob',
  'kustomize.toolkit.fluxcd.io': 'Kustomization',
  'kyverno.io': 'ClusterPolicy Policy',
  'networking.k8s.io': 'Ingress',
  policy: 'PodDisruptionBudget',
  'ray.io': 'RayCluster RayJob RayService',
  'source.toolkit.fluxcd.io': 'Bucket GitRepository HelmChart HelmRepository OCIRepository',
  'sparkoperator.k8s.io': 'SparkApplication',
};

/** Without a rule, Karmada calls every copy Healthy. A webhook's rule shows once one is not. */
export function hasHealthRule(
  { spec, status }: Binding,
  customizations: readonly KubeObject[],
): boolean {
  const { apiVersion, kind } = spec.resource;
  const isCustomized = (each: KubeObject) =>
    textAt(each, 'spec', 'target', 'apiVersion') === apiVersion &&
    textAt(each, 'spec', 'target', 'kind') === kind &&
    textAt(each, 'spec', 'customizations', 'healthInterpretation', 'luaScript') !== undefined;
  return (
    (BUNDLED_HEALTH_RULES[groupOf(apiVersion)] ?? '').split(' ').includes(kind) ||
    customizations.some(isCustomized) ||
    (status?.aggregatedStatus ?? []).some(({ health }) => health === 'Unhealthy')
  );
}

export function missingSettings({ spec }: Binding): string[] {
  const missing = [
    !spec.failover?.application && 'failover.application',
    !spec.propagateDeps && 'propagateDeps',
  ];
  return missing.filter((setting) => setting !== false);
}

export function isWatched(binding: Binding): boolean {
  return missingSettings(binding).length === 0 && !holdsData(binding.spec.resource);
}

export function isPaused({ metadata }: Binding): boolean {
  return (metadata.annotations?.[PAUSE] ?? 'false') !== 'false';
}

/** Why the controller leaves an unhealthy workload where it is, whatever the scheduler would do. */
export function reasonToLeaveAlone(binding: Binding): string | undefined {
  const { clusters = [] } = binding.spec;
  const skipReason = skipReasonOf(binding);
  if (skipReason) return SKIP_REASONS[skipReason];
  if (isPaused(binding)) return `it has the annotation ${PAUSE}`;
  if (
    clusters.length > 1 &&
    clusters.every((target) => healthIn(binding, target).health === 'Unhealthy')
  ) {
    return 'it is unhealthy in all of its clusters, which points to the workload itself';
  }
  const last = evictionsOf(binding).at(-1);
  if (last && !last.progress.replaced) {
    return `its replacement for ${last.cluster} never became healthy`;
  }
  return undefined;
}

/** Scripts see this among what is missing. */
export const NO_FALLBACK = 'anywhere to go';

/** All that a workload lacks to be armed. */
export function missingForFailover(
  binding: Binding,
  clusterState: ClusterState,
  customizations: readonly KubeObject[],
): string[] {
  const missing = [
    ...missingSettings(binding),
    !hasHealthRule(binding, customizations) && `a health rule for ${binding.spec.resource.kind}`,
    !hasFallback(binding, clusterState) && NO_FALLBACK,
    holdsData(binding.spec.resource) && 'a kind that can move without losing data',
  ];
  return missing.filter((each) => each !== false);
}

/** In bulk, a ConfigMap with nothing to report would only be noise. */
export function isWorthShowing(binding: Binding): boolean {
  return isWorkload(binding) || tasksOf(binding).length > 0 || binding.spec.failover !== undefined;
}
