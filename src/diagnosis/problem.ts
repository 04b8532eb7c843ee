// The states of a workload, and the problems that put it in one.
import { compareText } from '../base/text.ts';

/** The worst first. A workload has the first that fits. */
export const STATES = [
  'NotPropagated',
  'Failed',
  'Unknown',
  'Progressing',
  'Complete',
  'Ready',
] as const;

export type State = (typeof STATES)[number];

/** The steps from a template to running pods, in order. */
const LINKS = ['claim', 'binding', 'schedule', 'render', 'apply', 'health'] as const;

export type Link = (typeof LINKS)[number];

/** Those without a state leave it alone. */
const STATE_BY_REASON = {
  NoPolicy: 'NotPropagated',
  StaleClaim: 'NotPropagated',
  Unschedulable: 'Failed',
  OverrideFailed: 'Failed',
  RuleFailed: 'Failed',
  ApplyFailed: 'Failed',
  JobFailed: 'Failed',
  ClusterNotReady: 'Unknown',
  Suspended: 'Progressing',
  Lazy: 'Progressing',
  Behind: 'Progressing',
  Unhealthy: 'Progressing',
  Moving: 'Progressing',
  MissingOverride: undefined,
  MissingDependency: undefined,
  MissingAPI: undefined,
  ClusterLeftOut: undefined,
  OldCopy: undefined,
} as const satisfies Record<string, State | undefined>;

export type Reason = keyof typeof STATE_BY_REASON;

export interface Problem {
  reason: Reason;
  link: Link;
  /** The state that it causes, if any. */
  state?: State;
  cluster?: string;
  /** It names its cluster, and calls the workload "it". */
  message: string;
  /** The heart of the message, for a line that gives the reason and the cluster already. */
  gist?: string;
  /** How to fix it. */
  hint?: string;
}

export function problem(reason: Reason, link: Link, message: string, hint?: string): Problem {
  return {
    reason,
    link,
    state: STATE_BY_REASON[reason],
    message,
    hint,
    cluster: undefined,
    gist: undefined,
  };
}

export const severityOf = (state: State | undefined) =>
  state ? STATES.indexOf(state) : STATES.length;

/** The worst first, and among equals the first broken link. */
export function inOrder(problems: readonly Problem[]): Problem[] {
  return problems.toSorted(
    (a, b) =>
      severityOf(a.state) - severityOf(b.state) ||
      LINKS.indexOf(a.link) - LINKS.indexOf(b.link) ||
      compareText(a.cluster ?? '', b.cluster ?? ''),
  );
}

export function stateOf(problems: readonly Problem[], hasEnded: boolean): State {
  return inOrder(problems)[0]?.state ?? (hasEnded ? 'Complete' : 'Ready');
}

export const isWell = (state: State) => state === 'Ready' || state === 'Complete';
