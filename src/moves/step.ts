// What a move does next. Steps are worked out by pure functions, and carried out elsewhere.
import { isDeepStrictEqual } from 'node:util';
import type { Failure } from '../base/errors.ts';
import type { Binding } from '../karmada/api/binding.ts';
import type { Changes, JsonPatch } from '../kube/api/client.ts';

export interface Write {
  kind: 'write';
  /** The binding itself, or a dependency's. */
  target: Binding;
  changes: Changes | JsonPatch;
  /** What is happening, as in "purging the old copy on member1". */
  summary: string;
  /** For a step that is worth an Event. */
  event?: StepEvent;
  /** Set if it writes a placement, which a scheduling in flight could overwrite. */
  relocates?: boolean;
}

export interface StepEvent {
  type: 'Normal' | 'Warning';
  reason: string;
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

export type Step<W = Write> =
  W | WaitStep | { kind: 'refuse'; failure: Failure } | { kind: 'done' };

export const DONE = { kind: 'done' } as const;

export const normalEvent = (reason: string): StepEvent => ({ type: 'Normal', reason });
export const warningEvent = (reason: string): StepEvent => ({ type: 'Warning', reason });

function changedFields(before: Record<string, unknown> = {}, after: Record<string, unknown> = {}) {
  const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const changed = keys.filter((key) => !isDeepStrictEqual(before[key], after[key]));
  if (changed.length === 0) return undefined;
  return Object.fromEntries(changed.map((key) => [key, after[key] ?? null]));
}

/** The smallest merge patch that turns one binding into the other. */
export function writeFrom(
  before: Binding,
  after: Binding,
  summary: string,
  event?: StepEvent,
): Write {
  const annotations = changedFields(before.metadata.annotations, after.metadata.annotations);
  const changes = { metadata: { annotations }, spec: changedFields(before.spec, after.spec) };
  return { kind: 'write', target: before, changes, summary, event };
}
