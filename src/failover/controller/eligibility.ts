// Whether the controller would act on a workload that turned unhealthy, and if not, why.
import { isObject } from '../../base/json.ts';
import { isWorkload, tasksOf, type Binding } from '../../karmada/api/binding.ts';
import { OUR_PREFIX } from '../../karmada/api/resources.ts';
import type { KarmadaVersion } from '../../karmada/api/version.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { copyIn, type Observation } from '../../moves/observation.ts';
import { surgeOf } from '../../moves/surge/record.ts';
import { holdsData } from '../../moves/volumes.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import { SKIP_REASONS } from '../../scheduler/explain/messages.ts';
import { skipReasonOf } from '../../scheduler/reasons.ts';
import { hasHealthRule } from '../../status/health-rules.ts';
import { purgeModeFor, unreadableState } from '../plan/eviction-spec.ts';
import { hasFallback } from '../plan/relocation.ts';
import { evictionsOf } from '../protocol/eviction.ts';
import type { ControllerStatus } from './presence.ts';

/** Set to "true" on a binding, it keeps the controller from evicting that workload. */
const PAUSE = `${OUR_PREFIX}/pause-failover`;

export function missingSettings({ spec }: Binding): string[] {
  const missing = [
    !spec.failover?.application && 'failover.application',
    !spec.propagateDeps && 'propagateDeps',
  ];
  return missing.filter((setting) => setting !== false);
}

export function hasFailoverSettings(binding: Binding): boolean {
  return missingSettings(binding).length === 0 && !holdsData(binding.spec.resource);
}

export function isPaused({ metadata }: Binding): boolean {
  return (metadata.annotations?.[PAUSE] ?? 'false') !== 'false';
}

/** Why the controller leaves an unhealthy workload where it is, whatever the scheduler would do. */
export function reasonToLeaveAlone(observation: Observation): string | undefined {
  const { binding } = observation;
  const { clusters = [] } = binding.spec;
  const skipReason = skipReasonOf(binding);
  if (skipReason) return SKIP_REASONS[skipReason];
  if (isPaused(binding)) return `it has the annotation ${PAUSE}`;
  if (
    clusters.length > 1 &&
    clusters.every((target) => copyIn(observation, target).health === 'Unhealthy')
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

export interface ArmingFacts {
  karmadaVersion: KarmadaVersion;
  clusterState: ClusterState | undefined;
  customizations: readonly KubeObject[];
  controller: ControllerStatus;
}

/** A copy that has not reported yet says nothing about the policy's paths. */
function hasUnreadableState(binding: Binding): boolean {
  const purge = purgeModeFor(binding, {});
  return (binding.status?.aggregatedStatus ?? []).some(
    ({ clusterName: cluster, status }) =>
      isObject(status) && unreadableState(binding, { cluster, purge }) !== undefined,
  );
}

/** All that a workload lacks to be armed. */
export function missingForFailover(
  binding: Binding,
  { karmadaVersion, clusterState, customizations, controller }: ArmingFacts,
): string[] {
  const missing = [
    ...missingSettings(binding),
    !hasHealthRule(binding, customizations, karmadaVersion) &&
      `a health rule for ${binding.spec.resource.kind}`,
    clusterState !== undefined && !hasFallback(binding, clusterState) && NO_FALLBACK,
    holdsData(binding.spec.resource) && 'a kind that can move without losing data',
    hasUnreadableState(binding) && 'a usable value for statePreservation',
    controller.state === 'NotRunning' && 'a running controller',
  ];
  return missing.filter((each) => each !== false);
}

/** In bulk, a ConfigMap with nothing to report would only be noise. */
export function isWorthShowing(binding: Binding): boolean {
  const isMoving = tasksOf(binding).length > 0 || surgeOf(binding) !== undefined;
  return isWorkload(binding) || isMoving || binding.spec.failover !== undefined;
}
