// Karmada's release, for a process that may outlast an upgrade, or a first reading that failed.
import type { KarmadaVersion } from '../api/version.ts';
import { LiveFleet } from './live-fleet.ts';

const LIFETIME = 60_000;

/** Gives the last release that was read. An old one is read again, and nobody waits for that. */
export function followVersion(fleet: LiveFleet, first: KarmadaVersion): () => KarmadaVersion {
  const { clock, connection } = fleet;
  // A reading that fails changes nothing, so there is nothing to warn of.
  const quiet = new LiveFleet(connection, () => {});
  let version = first;
  let expiresAt = clock.monotonic() + LIFETIME;
  const refresh = async () => {
    expiresAt = Infinity;
    version = (await quiet.karmadaVersion().catch(() => undefined)) ?? version;
    expiresAt = clock.monotonic() + LIFETIME;
  };
  return () => {
    if (clock.monotonic() >= expiresAt) void refresh();
    return version;
  };
}
