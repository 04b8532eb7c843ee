import type { Failure } from '../base/errors.ts';
import type { Binding } from '../karmada/api/binding.ts';
import type { Changes, JsonPatch } from '../kube/api/client.ts';
import type { Labels } from '../kube/labels.ts';

export interface Work {
  isTerminating: boolean;
  /** Those of the manifest that goes to the member. */
  labels: Labels;
}

/** All that the protocol knows. */
export interface Observation {
  binding: Binding;
  dependencies: Binding[];
  /** By cluster, for the clusters that `worksNeeded` names. Absent where there is no Work. */
  works: ReadonlyMap<string, Work>;
  now: number;
}

export interface Write {
  kind: 'write';
  /** The binding itself, or a dependency's. */
  target: Binding;
  changes: Changes | JsonPatch;
  /** In the imperative, as in "purge the old copy on member1". */
  summary: string;
  /** For a step that is worth an Event. */
  event?: { type: 'Normal' | 'Warning'; reason: string };
}

export interface WaitStep {
  kind: 'wait';
  /** Completes "waiting for …". */
  reason: string;
  /** When to look again, even if no binding has changed. */
  until?: number;
  /** Set when only an unreachable member's old Work remains, and nothing else waits for it. */
  isLingering?: boolean;
}

export type Step = Write | WaitStep | { kind: 'refuse'; failure: Failure } | { kind: 'done' };

export const DONE = { kind: 'done' } as const;
