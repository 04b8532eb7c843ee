// From a proposal to a decision: the stabilization window, then the policies and the bounds.
import { sumOf } from '../../base/collections.ts';
import { formatDuration } from '../../kube/duration.ts';
import type { History } from './history.ts';
import type { Autoscaler, ScalingRules } from '../schemas.ts';

type Spec = Autoscaler['spec'];

export interface Rules {
  window: number;
  selectPolicy: string;
  policies: NonNullable<ScalingRules['policies']>;
}

export interface Limit {
  replicas: number;
  reason: string;
  /** In words, as in "maxReplicas". */
  by: string;
}

const DOUBLE = { type: 'Percent', value: 100, periodSeconds: 15 };
const DEFAULTS = {
  scaleUp: { window: 0, policies: [{ type: 'Pods', value: 4, periodSeconds: 15 }, DOUBLE] },
  scaleDown: { window: 300, policies: [DOUBLE] },
};

export function rulesFor({ behavior }: Spec, direction: 'scaleUp' | 'scaleDown'): Rules {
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
  // Without `behavior`, the window includes its far end.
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

/** How far the policies let the count go. `sign` is 1 going up and -1 going down. */
function policyLimit(
  rules: Rules,
  sign: number,
  current: number,
  history: History,
  now: number,
): number {
  if (rules.selectPolicy === 'Disabled') return current;
  const reaches = rules.policies.map(({ type, value, periodSeconds }) => {
    const inPeriod = (entries: History['added']) =>
      sumOf(
        entries.filter(({ at }) => at > now - periodSeconds * 1000),
        ({ replicas }) => replicas,
      );
    const base = current - inPeriod(history.added) + inPeriod(history.removed);
    if (type === 'Pods') return sign * base + value;
    const scaled = base * (1 + (sign * value) / 100);
    return sign > 0 ? Math.ceil(scaled) : -Math.trunc(scaled);
  });
  const reach = rules.selectPolicy === 'Min' ? Math.min(...reaches) : Math.max(...reaches);
  return sign * Math.max(reach, sign * current) + 0;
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
  const fastest = behavior
    ? policyLimit(rulesFor(spec, 'scaleUp'), 1, current, history, now)
    : Math.max(2 * current, 4);
  const ceiling: Limit =
    fastest < maxReplicas
      ? {
          replicas: fastest,
          reason: 'ScaleUpLimit',
          by: behavior ? 'the scale-up policies' : 'the limit of doubling at a time',
        }
      : { replicas: maxReplicas, reason: 'TooManyReplicas', by: 'maxReplicas' };
  if (wanted > ceiling.replicas) return ceiling;

  const slowest = behavior
    ? policyLimit(rulesFor(spec, 'scaleDown'), -1, current, history, now)
    : 0;
  const floor: Limit =
    slowest > minReplicas
      ? { replicas: slowest, reason: 'ScaleDownLimit', by: 'the scale-down policies' }
      : { replicas: minReplicas, reason: 'TooFewReplicas', by: 'minReplicas' };
  return wanted < floor.replicas ? floor : undefined;
}
