// The settings of an eviction that a user may give in place of the policy's.
import { lostWithCopy } from '../../moves/data.ts';
import type { Observation } from '../../moves/observation.ts';
import { writeFrom, type Write } from '../../moves/step.ts';
import { isCustomKind } from '../../moves/volumes.ts';
import { withProgress } from './edits.ts';
import { graceSeconds, type Eviction, type Progress, type PurgeMode } from './eviction.ts';

export interface EvictionOverrides {
  purge?: PurgeMode;
  gracePeriodSeconds?: number;
  deleteData?: boolean;
}

/** A copy may be Held only because its manifest or claims could not be read, and now they can. */
function isKnownToLoseNothing(observation: Observation, cluster: string): boolean {
  const { binding, works, details } = observation;
  const isKnown =
    works.has(cluster) && (!isCustomKind(binding) || details?.memberClaims.has(cluster) === true);
  return isKnown && lostWithCopy(observation, cluster).length === 0;
}

/** The purge mode that the overrides lead to. */
export function purgeSettings(
  observation: Observation,
  { cluster, progress }: Eviction,
  overrides: EvictionOverrides,
): Pick<Progress, 'purge' | 'heldForData'> {
  const mayPurge = overrides.deleteData === true || isKnownToLoseNothing(observation, cluster);
  const asked = overrides.purge ?? progress.heldForData ?? progress.purge;
  const staysHeld = progress.heldForData !== undefined && !mayPurge && asked !== 'Never';
  return staysHeld
    ? { purge: 'Never', heldForData: asked }
    : { purge: asked, heldForData: undefined };
}

/** A second `evict` can change the settings. This is how a user asks for a Held copy to go. */
export function applyOverrides(
  observation: Observation,
  eviction: Eviction,
  overrides: EvictionOverrides,
): Write | undefined {
  const { binding } = observation;
  const { cluster, progress } = eviction;
  const allowed = progress.purgeStartedAt === undefined ? overrides : {};
  const { purge, heldForData } = purgeSettings(observation, eviction, allowed);
  const gracePeriodSeconds = allowed.gracePeriodSeconds ?? graceSeconds(eviction);
  const deleteData = overrides.deleteData || progress.deleteData;
  const isSame =
    purge === progress.purge &&
    heldForData === progress.heldForData &&
    gracePeriodSeconds === graceSeconds(eviction) &&
    deleteData === progress.deleteData;
  if (isSame) return undefined;
  const next = withProgress(binding, cluster, {
    purge,
    heldForData,
    deleteData,
    gracePeriodSeconds,
  });
  return writeFrom(binding, next, `changing the settings of its eviction from ${cluster}`);
}
