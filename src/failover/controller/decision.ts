import type { Write } from '../../moves/step.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';

export interface DecideOptions {
  /** Worked out only when it is needed. */
  clusterState: () => ClusterState;
  /** When the rate limit next allows an eviction. */
  mayEvictAt: number;
  /** Milliseconds; quarantines last for ever without it. */
  releaseAfter?: number;
}

export interface Decision {
  write?: Write;
  /** Set if the write belongs to an eviction, and so counts against the rate limit. */
  startsEviction?: boolean;
  warning?: { reason: string; message: string };
  /** When to decide again, even if nothing has changed. */
  until?: number;
}

// What depends on the clusters is tried again this often.
export const RECHECK = 30_000;
