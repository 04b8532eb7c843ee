// What a move does next. Steps are worked out by pure functions, and carried out elsewhere.
import { isDeepStrictEqual } from 'node:util';
import type { Failure } from '../base/errors.ts';
import { isObject } from '../base/json.ts';
import { withObservedGroup } from '../karmada/api/binding-edits.ts';
import { observedGroup, type Binding } from '../karmada/api/binding.ts';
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
  /** Set if it removes the last sign of a move that has succeeded. */
  endsMove?: boolean;
  /** Set if it leads to replicas stopping. It is decided again once these members' claims have been read anew. */
  dependsOnClaimsIn?: string[];
  subresource?: 'status';
  /** The cluster on which it takes a dependency's pin away. */
  unpinsOn?: string;
  /** Members to ask why it is not ready there, before this write takes their copies away. */
  stuckOn?: string[];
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
  /** Members that can say why, if the wait runs out. */
  stuckOn?: string[];
}

export interface RefuseStep {
  kind: 'refuse';
  failure: Failure;
  stuckOn?: string[];
}

export type Step<W = Write> = W | WaitStep | RefuseStep | { kind: 'done' };

export const DONE = { kind: 'done' } as const;

export const normalEvent = (reason: string): StepEvent => ({ type: 'Normal', reason });
export const warningEvent = (reason: string): StepEvent => ({ type: 'Warning', reason });

type Fields = Record<string, unknown>;

/** A merge patch replaces a list whole, and merges a map, so a key that has gone is set to null. */
function changedFields(before: Fields = {}, after: Fields = {}): Fields | undefined {
  const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const changed = keys.filter((key) => !isDeepStrictEqual(before[key], after[key]));
  if (changed.length === 0) return undefined;
  const changeOf = (key: string) => {
    const [old, now] = [before[key], after[key]];
    return isObject(old) && isObject(now) ? changedFields(old, now) : (now ?? null);
  };
  return Object.fromEntries(changed.map((key) => [key, changeOf(key)]));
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

/** A group's name; null to clear it, so that the scheduler starts at the first; or no change. */
export type GroupChange = string | null | undefined;

export function withGroupChange(binding: Binding, group: GroupChange): Binding {
  return group === undefined ? binding : withObservedGroup(binding, group ?? undefined);
}

/** The group at which the scheduler resumes is in the status, which takes a write of its own. */
export function writeGroup(binding: Binding, group: GroupChange): Write | undefined {
  if (group === undefined || group === (observedGroup(binding) ?? null)) return undefined;
  const which = group === null ? 'first affinity group' : `affinity group "${group}"`;
  return {
    kind: 'write',
    target: binding,
    changes: { status: { schedulerObservingAffinityName: group } },
    subresource: 'status',
    summary: `going back to the ${which}`,
  };
}

/** The first write or refusal, or else the first wait. */
export function firstOf(steps: readonly Step[]): Step {
  const urgent = steps.find(({ kind }) => kind === 'write' || kind === 'refuse');
  return urgent ?? steps.find(({ kind }) => kind === 'wait') ?? DONE;
}
