// How one copy is to be evicted: by the policy's settings, the user's, and what a purge would delete.
import { Failure } from '../../base/errors.ts';
import { isPlacedOn, type Binding } from '../../karmada/api/binding.ts';
import { isLabelValue } from '../../kube/labels.ts';
import { effectsOfLeaving, lostWithCopy } from '../../moves/data.ts';
import type { Observation } from '../../moves/observation.ts';
import type { EvictionSpec } from '../protocol/edits.ts';
import { DEFAULT_GRACE_SECONDS, purgeModeNamed, type PurgeMode } from '../protocol/eviction.ts';
import type { EvictionOverrides } from '../protocol/overrides.ts';
import { preservedState } from '../protocol/state-preservation.ts';

export interface EvictionRequest {
  clusters: string[];
  reason: EvictionSpec['reason'];
  overrides: EvictionOverrides;
  /** Whether everything on the clusters is evicted. */
  isDrain?: boolean;
}

export function purgeModeFor({ spec }: Binding, overrides: EvictionOverrides): PurgeMode {
  return overrides.purge ?? purgeModeNamed(spec.failover?.application?.purgeMode) ?? 'Gracefully';
}

export function evictionSpecFor(
  observation: Observation,
  cluster: string,
  { clusters, reason, overrides }: EvictionRequest,
): EvictionSpec {
  // Consent is for the clusters that were named, and not for those that go with them.
  const deleteData = overrides.deleteData && clusters.includes(cluster);
  const { binding } = observation;
  const policy = binding.spec.failover?.application;
  const asked = purgeModeFor(binding, overrides);
  const hasCopy = isPlacedOn(binding, cluster);
  const wouldLoseData = hasCopy && !deleteData && lostWithCopy(observation, cluster).length > 0;
  const isHeldForData = wouldLoseData && asked !== 'Never';
  const purge = isHeldForData ? 'Never' : asked;
  // Karmada would inject state into a running replacement at a graceful purge, long after it is due.
  const state = purge === 'Directly' ? preservedState(binding, cluster) : undefined;
  const effects = hasCopy ? effectsOfLeaving(observation, cluster, { pinsClaims: true }) : [];
  const left = effects.filter(
    ({ fate, volume }) => fate === 'left' && volume.source !== 'independent',
  );
  return {
    cluster,
    reason,
    purge,
    heldForData: isHeldForData ? asked : undefined,
    leftClaims: left.length > 0 ? left.map(({ volume }) => volume.name) : undefined,
    gracePeriodSeconds:
      overrides.gracePeriodSeconds ?? policy?.gracePeriodSeconds ?? DEFAULT_GRACE_SECONDS,
    deleteData,
    state: state instanceof Failure ? undefined : state,
  };
}

/** Why the policy's state cannot be read from a copy. A cluster without a copy has no state. */
export function unreadableState(binding: Binding, cluster: string): string | undefined {
  const state = isPlacedOn(binding, cluster) ? preservedState(binding, cluster) : undefined;
  return state instanceof Failure ? state.message : undefined;
}

/** Why the replacement may not get the state, or not the one that was meant. */
export function stateProblem(
  binding: Binding,
  { cluster, purge }: EvictionSpec,
): string | undefined {
  const state = preservedState(binding, cluster);
  if (state instanceof Failure) return state.message;
  if (!state) return undefined;
  if (purge !== 'Directly') return 'Karmada injects preserved state only under purgeMode Directly';
  const [label, value] =
    Object.entries(state).find(([, each]) => !each || !isLabelValue(each)) ?? [];
  if (label === undefined) return undefined;
  return value
    ? `the preserved state for ${label} is "${value}", which is not a valid label value`
    : `the preserved state for ${label} is empty`;
}
