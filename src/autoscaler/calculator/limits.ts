// From a proposal to a decision: the stabilization window, then the policies and the bounds.
import { sumOf } from '../../base/collections.ts';
import { formatDuration } from '../../kube/duration.ts';
import type { History } from './history.ts';
import type { Autoscaler, ScalingRules } from '../schemas.ts';

type Spec = Autoscaler['spec'];
type Policy = NonNullable<ScalingRules['policies']>[number];

export interface DefaultedScalingRules {
  /** The stabilization window, in milliseconds. */
  window: number;
  selectPolicy: string;
  policies: Policy[];
}

export interface Limit {
  replicas: number;
  reason: string;
  /** In words, as in "maxReplicas". */
  by: string;
}

const HUNDRED_PERCENT = { type: 'Percent', value: 100, periodSeconds: 15 };
const DEFAULTS = {
  scaleUp: {
    window: 0,
    policies: [{ type: 'Pods', value: 4, periodSeconds: 15 }, HUNDRED_PERCENT],
  },
  scaleDown: { window: 300, policies: [HUNDRED_PERCENT] },
};

export function rulesFor(
  { behavior }: Spec,
  direction: 'scaleUp' | 'scaleDown',
): DefaultedScalingRules {
  const {
    stabilizationWindowSeconds,
    selectPolicy = 'Max',
    policies,
  } = behavior?.[direction] ?? {};
  const defaults = DEFAULTS[direction];
  const window = (stabilizationWindowSeconds ?? defaults.window) * 1000;
  return { window, selectPolicy, policies: policies?.length ? policies : defaults.policies };
}

export function stabilize(
  spec: Spec,
  current: number,
  proposal: number,
  history: History,
  now: number,
): Limit | undefined {
  const up = rulesFor(spec, 'scaleUp').window;
  const down = rulesFor(spec, 'scaleDown').window;
  // As in Karmada, a proposal exactly as old as the window counts only without `behavior`.
  const within = (window: number) =>
    history.proposals
      .filter(({ at }) => (spec.behavior ? at > now - window : at >= now - window))
      .map((each) => each.replicas);
  const highest = Math.max(proposal, ...within(down));
  const lowest = Math.min(proposal, ...within(up));
  const replicas = spec.behavior ? Math.min(Math.max(current, lowest), highest) : highest;
  if (replicas === proposal) return undefined;
  return replicas < proposal
    ? { replicas, reason: 'ScaleUpStabilized', by: `the scale-up window of ${formatDuration(up)}` }
    : {
        replicas,
        reason: 'ScaleDownStabilized',
        by: `the scale-down window of ${formatDuration(down)}`,
      };
}

/** The count when the policy's period began. */
function replicasAtPeriodStart(
  { periodSeconds }: Policy,
  current: number,
  history: History,
  now: number,
): number {
  const inPeriod = (changes: History['added']) =>
    sumOf(
      changes.filter(({ at }) => at > now - periodSeconds * 1000),
      ({ replicas }) => replicas,
    );
  return current - inPeriod(history.added) + inPeriod(history.removed);
}

/** The most replicas that the scale-up policies allow. */
function scaleUpLimit(spec: Spec, current: number, history: History, now: number): number {
  const { selectPolicy, policies } = rulesFor(spec, 'scaleUp');
  if (selectPolicy === 'Disabled') return current;
  const limits = policies.map((policy) => {
    const start = replicasAtPeriodStart(policy, current, history, now);
    if (policy.type === 'Pods') return start + policy.value;
    return Math.ceil(start * (1 + policy.value / 100));
  });
  const selected = selectPolicy === 'Min' ? Math.min(...limits) : Math.max(...limits);
  return Math.max(selected, current);
}

/** The fewest replicas that the scale-down policies allow. */
function scaleDownLimit(spec: Spec, current: number, history: History, now: number): number {
  const { selectPolicy, policies } = rulesFor(spec, 'scaleDown');
  if (selectPolicy === 'Disabled') return current;
  const limits = policies.map((policy) => {
    const start = replicasAtPeriodStart(policy, current, history, now);
    if (policy.type === 'Pods') return start - policy.value;
    return Math.trunc(start * (1 - policy.value / 100));
  });
  // `Min` selects the smallest change, which on the way down is the highest count.
  const selected = selectPolicy === 'Min' ? Math.max(...limits) : Math.min(...limits);
  return Math.min(selected, current);
}

/** The limit that the wanted count runs into, if any. A bound wins a tie with a policy. */
export function restrict(
  spec: Spec,
  current: number,
  wanted: number,
  history: History,
  now: number,
): Limit | undefined {
  const { minReplicas = 1, maxReplicas, behavior } = spec;
  const most = behavior ? scaleUpLimit(spec, current, history, now) : Math.max(2 * current, 4);
  const ceiling: Limit =
    most < maxReplicas
      ? {
          replicas: most,
          reason: 'ScaleUpLimit',
          by: behavior ? 'the scale-up policies' : 'the limit of doubling at a time',
        }
      : { replicas: maxReplicas, reason: 'TooManyReplicas', by: 'maxReplicas' };
  if (wanted > ceiling.replicas) return ceiling;

  const fewest = behavior ? scaleDownLimit(spec, current, history, now) : 0;
  const floor: Limit =
    fewest > minReplicas
      ? { replicas: fewest, reason: 'ScaleDownLimit', by: 'the scale-down policies' }
      : { replicas: minReplicas, reason: 'TooFewReplicas', by: 'minReplicas' };
  return wanted < floor.replicas ? floor : undefined;
}
