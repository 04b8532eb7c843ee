// Reading one member cluster's objects, and the ways in which that fails.
import { Failure, type FailureDetails } from '../../base/errors.ts';
import { isForbidden, isForbiddenOrNotFound } from '../../kube/api/errors.ts';
import type { SelectorRequirement } from '../../kube/labels.ts';
import type { ObjectKey, RawObject, Resource } from '../../kube/objects.ts';

export interface MemberListOptions {
  /** Every namespace when absent. */
  namespace?: string;
  labels?: SelectorRequirement[];
  signal: AbortSignal;
}

/** Adds up a list that is too long to keep. */
export interface Tally<T> {
  /** It only spares a server's traffic, and a snapshot ignores it. */
  fieldSelector?: string;
  /** Called again if the list has to be read again. */
  start: () => T;
  add: (total: T, object: RawObject) => void;
}

/** A member's API, live or from a snapshot. A read that fails throws a MemberFailure. */
export interface MemberReader {
  readonly name: string;
  /** Every page of the list. A snapshot gives the objects that it holds, which may be none. */
  list(resource: Resource, options: MemberListOptions): Promise<RawObject[]>;
  /** Of every namespace. */
  tally<T>(resource: Resource, tally: Tally<T>, signal: AbortSignal): Promise<T>;
  /** Undefined when the member has no such object. */
  find(
    resource: Resource,
    key: ObjectKey,
    options: { signal: AbortSignal },
  ): Promise<RawObject | undefined>;
}

/** A request passes the control plane, then Karmada's cluster proxy, and reaches the member. */
export type Hop = 'controlPlane' | 'proxy' | 'member' | 'unknown';

// Snapshots store these reasons, so they keep their names.
const HOP_BY_REASON = {
  ControlPlaneUnreachable: 'controlPlane',
  ProxyForbidden: 'proxy',
  ClusterNotFound: 'proxy',
  ImpersonatorSecretNotFound: 'proxy',
  ImpersonationForbidden: 'member',
  Forbidden: 'member',
  NotServed: 'member',
  Unauthorized: 'unknown',
  Timeout: 'unknown',
  Unknown: 'unknown',
} as const satisfies Record<string, Hop>;

export type MemberFailureReason = keyof typeof HOP_BY_REASON;

export function isMemberFailureReason(text: string): text is MemberFailureReason {
  return Object.hasOwn(HOP_BY_REASON, text);
}

/** The message does not name the member, so that a caller can put it after the name. */
export class MemberFailure extends Failure {
  readonly reason: MemberFailureReason;
  readonly hop: Hop;

  constructor(reason: MemberFailureReason, message: string, details?: FailureDetails) {
    super(message, details);
    this.reason = reason;
    this.hop = HOP_BY_REASON[reason];
  }
}

const DENIALS: MemberFailureReason[] = ['ProxyForbidden', 'ImpersonationForbidden', 'Forbidden'];

/** Whether the reader lacks a permission, at any hop. That says nothing of the object. */
export function isDenied(result: unknown): boolean {
  if (!(result instanceof MemberFailure)) return isForbidden(result);
  return DENIALS.includes(result.reason) || isForbidden(result.cause);
}

/** Whether the member itself is out of reach. The proxy may never reach one in pull mode. */
export function isUnanswered(result: unknown, isPullMode: boolean): boolean {
  if (isPullMode || !(result instanceof MemberFailure)) return false;
  return ['Timeout', 'Unknown'].includes(result.reason) && !isForbiddenOrNotFound(result.cause);
}
