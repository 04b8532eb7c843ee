// The settings of an eviction that a user may give in place of the policy's.
import type { Binding } from '../../karmada/api/binding.ts';
import { writeFrom, type Write } from '../../moves/step.ts';
import { withProgress } from './edits.ts';
import type { Eviction, Progress, PurgeMode } from './eviction.ts';

export interface EvictionOverrides {
  purge?: PurgeMode;
  gracePeriodSeconds?: number;
  deleteData?: boolean;
}

function purgeSettings(
  progress: Progress,
  overrides: EvictionOverrides,
): Pick<Progress, 'purge' | 'heldForData'> {
  const asked = overrides.purge ?? progress.heldForData ?? progress.purge;
  const staysHeld =
    progress.heldForData !== undefined && !overrides.deleteData && asked !== 'Never';
  return staysHeld
    ? { purge: 'Never', heldForData: asked }
    : { purge: asked, heldForData: undefined };
}

/** A second `evict` can change the settings. This is how a user asks for a Held copy to go. */
export function applyOverrides(
  binding: Binding,
  { cluster, task, progress }: Eviction,
  overrides: EvictionOverrides,
): Write | undefined {
  const allowed = progress.purgeStartedAt === undefined ? overrides : {};
  const { purge, heldForData } = purgeSettings(progress, allowed);
  const gracePeriodSeconds = allowed.gracePeriodSeconds ?? task.gracePeriodSeconds;
  const deleteData = overrides.deleteData || progress.deleteData;
  const isSame =
    purge === progress.purge &&
    heldForData === progress.heldForData &&
    gracePeriodSeconds === task.gracePeriodSeconds &&
    deleteData === progress.deleteData;
  if (isSame) return undefined;
  const next = withProgress(
    binding,
    cluster,
    { purge, heldForData, deleteData },
    { gracePeriodSeconds },
  );
  return writeFrom(binding, next, `changing the settings of its eviction from ${cluster}`);
}
