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
  const state = purge === 'Directly' ? stateFor(binding, cluster, purge) : undefined;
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

/** Once injected, a value that no label can have would keep the replacement from being applied. */
function stateFor(binding: Binding, cluster: string, purge: PurgeMode) {
  const state = preservedState(binding, cluster);
  if (!state || state instanceof Failure || purge !== 'Directly') return state;
  const invalid = Object.entries(state).find(([, value]) => !isLabelValue(value));
  if (!invalid) return state;
  const [label, value] = invalid;
  return new Failure(
    `the preserved state for ${label} is "${value}", which is not a valid label value`,
  );
}

/** Why the policy's state cannot be taken from a copy. A cluster without a copy has no state. */
export function unreadableState(
  binding: Binding,
  { cluster, purge }: Pick<EvictionSpec, 'cluster' | 'purge'>,
): string | undefined {
  const state = isPlacedOn(binding, cluster) ? stateFor(binding, cluster, purge) : undefined;
  return state instanceof Failure ? state.message : undefined;
}

/** Why the replacement may not get the state, or not the one that was meant. */
export function stateProblem(
  binding: Binding,
  { cluster, purge }: EvictionSpec,
): string | undefined {
  const state = stateFor(binding, cluster, purge);
  if (state instanceof Failure) return state.message;
  if (!state) return undefined;
  if (purge !== 'Directly') return 'Karmada injects preserved state only under purgeMode Directly';
  const empty = Object.keys(state).find((label) => state[label] === '');
  return empty && `the preserved state for ${empty} is empty`;
}
