// Whether a replica could do its work now, were it the leader.
import type { Failure } from '../base/errors.ts';
import { ApiError } from '../kube/api/errors.ts';

/** Why requests fail, and since when. */
export interface Fault {
  failure: Failure;
  since: number;
}

// Watches break, and requests fail, for a moment at any time.
const PATIENCE = 10_000;

const isLostAccess = ({ failure }: Fault) =>
  failure instanceof ApiError && [401, 403].includes(failure.status);

/** An open watch outlives its credentials, so the faults must include the Lease's. */
export function whyUnready(
  hasSynced: boolean,
  faults: readonly Fault[],
  now: number,
): string | undefined {
  const fault = faults.find(isLostAccess) ?? faults.find(({ since }) => now - since >= PATIENCE);
  if (fault) return fault.failure.message;
  return hasSynced ? undefined : 'the caches have not synced yet';
}
