// One decision of the autoscaler: a pure function of a reading, a history and a time.
import { Failure } from '../../base/errors.ts';
import type { Condition } from '../../kube/objects.ts';
import { listed } from '../../base/text.ts';
import { assignedTo, basisFor, type Basis, type Proposal } from './calculator-input.ts';
import type { Mends } from './defects.ts';
import { withChange, withProposal, type History } from './history.ts';
import { restrict, rulesFor, stabilize, type Limit } from './limits.ts';
import { describeMetric, type Metric } from './metrics.ts';
import { proposePerPod } from './pod-metrics.ts';
import { unreadMembers, type Obstacle, type Reading } from './autoscaler-input.ts';
import { proposeForExternal, proposeForObject } from './object-metrics.ts';

export interface Verdict {
  metric: Metric;
  proposal?: Proposal;
  problem?: string;
}

export interface Decision {
  desired: number;
  /** False when something kept a decision from being made, and the count merely stays. */
  isMade: boolean;
  conditions: Condition[];
  calibration?: number;
  verdicts: Verdict[];
  winner?: Verdict;
  /** What held the winning proposal back, in order. */
  limits: Limit[];
  /** With this decision's proposal, and without its change. */
  history: History;
}

export function condition(
  type: string,
  holds: boolean,
  reason: string,
  message: string,
): Condition {
  return { type, status: holds ? 'True' : 'False', reason, message };
}

const READY = condition('AbleToScale', true, 'ReadyForNewScale', 'nothing holds the count back');

function judge(metric: Metric, index: number, basis: Basis): Verdict {
  const special = { Object: proposeForObject, External: proposeForExternal }[metric.type as string];
  try {
    return { metric, proposal: (special ?? proposePerPod)(metric, index, basis) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const outages = basis.reading.members.flatMap(({ name, metrics }) => {
      const outage = metrics[index]?.outage;
      return outage ? [`${name}: ${outage}`] : [];
    });
    return { metric, problem: [error.message, ...outages.slice(0, 3)].join('; ') };
  }
}

function obstacleTo({ reading, mends, visible }: Basis): Obstacle | undefined {
  const { obstacle, current, members } = reading;
  if (obstacle?.reason === 'FailedGetScaleTargetRef') return obstacle;
  if (current === 0 && mends.has('zeroReplicas')) {
    return {
      type: 'ScalingActive',
      reason: 'ScalingDisabled',
      message: 'the target has no replicas, which switches scaling off',
    };
  }
  if (obstacle || assignedTo(visible) > 0) return obstacle;
  return members.some(({ assigned }) => assigned !== undefined)
    ? {
        type: 'AbleToScale',
        reason: 'FailedGetScale',
        message: 'none of the members that hold it can be read',
      }
    : {
        type: 'AbleToScale',
        reason: 'FailedGetTargetClusters',
        message: 'it is not scheduled to any cluster',
      };
}

export function decide(reading: Reading, mends: Mends, history: History, now: number): Decision {
  const basis = basisFor(reading, mends, now);
  const { current, autoscaler } = reading;
  const { minReplicas = 1, maxReplicas } = autoscaler.spec;
  const undecided = { desired: current, isMade: false, verdicts: [], limits: [], history };
  const obstacle = obstacleTo(basis);
  if (obstacle) {
    return {
      ...undecided,
      conditions: [condition(obstacle.type, false, obstacle.reason, obstacle.message)],
    };
  }

  const bounded = Math.min(Math.max(current, minReplicas), maxReplicas);
  const bound = {
    replicas: bounded,
    reason: 'OutOfBounds',
    by: bounded < current ? 'maxReplicas' : 'minReplicas',
  };
  const jump = {
    ...undecided,
    desired: bounded,
    isMade: true,
    limits: [bound],
    conditions: [READY],
  };
  return heldIfBlind(bounded === current ? decideByMetrics(basis, history) : jump, basis);
}

function decideByMetrics(basis: Basis, history: History): Decision {
  const { reading, now, calibration } = basis;
  const {
    current,
    autoscaler: { spec },
  } = reading;
  const verdicts = reading.metrics.map((metric, index) => judge(metric, index, basis));
  const replicasOf = (verdict: Verdict | undefined) => verdict?.proposal?.replicas ?? -Infinity;
  const winner = verdicts.reduce((best, each) =>
    replicasOf(each) > replicasOf(best) ? each : best,
  );
  const failed = verdicts.find(({ problem }) => problem);
  // A metric that failed might have asked for more, so the others may grow the count, and no more.
  if (failed && replicasOf(winner) < current) {
    const message = `${describeMetric(failed.metric)}: ${failed.problem}`;
    const conditions = [
      READY,
      condition('ScalingActive', false, `FailedGet${failed.metric.type}Metric`, message),
    ];
    return {
      desired: current,
      isMade: false,
      conditions,
      calibration,
      verdicts,
      limits: [],
      history,
    };
  }

  const proposal = Math.max(replicasOf(winner), 0);
  const window = stabilize(spec, current, proposal, history, now);
  const limit = restrict(spec, current, window?.replicas ?? proposal, history, now);
  const longestWindow = Math.max(
    rulesFor(spec, 'scaleUp').window,
    rulesFor(spec, 'scaleDown').window,
  );
  return {
    desired: limit?.replicas ?? window?.replicas ?? proposal,
    isMade: true,
    conditions: [
      window ? condition('AbleToScale', true, window.reason, `held back by ${window.by}`) : READY,
      condition(
        'ScalingActive',
        true,
        'ValidMetricFound',
        `${describeMetric(winner.metric)} decides`,
      ),
      condition(
        'ScalingLimited',
        Boolean(limit),
        limit?.reason ?? 'DesiredWithinRange',
        limit ? `held back by ${limit.by}` : 'the count is within range',
      ),
    ],
    calibration,
    verdicts,
    winner,
    limits: [window, limit].filter((each) => each !== undefined),
    history: withProposal(history, proposal, now, longestWindow),
  };
}

function heldIfBlind(decision: Decision, { reading, mends }: Basis): Decision {
  const unread = unreadMembers(reading).map(({ name }) => name);
  if (!mends.has('blindScaleDown') || unread.length === 0 || decision.desired >= reading.current) {
    return decision;
  }
  const limit = {
    replicas: reading.current,
    reason: 'MemberUnreadable',
    by: `the rule against scaling down while ${listed(unread)} cannot be read`,
  };
  const others = decision.conditions.filter(({ type }) => type !== 'ScalingLimited');
  const conditions = [
    ...others,
    condition('ScalingLimited', true, limit.reason, `held back by ${limit.by}`),
  ];
  return { ...decision, desired: reading.current, conditions, limits: [...decision.limits, limit] };
}

/** The history once the decision has been carried out. */
export function historyAfter(
  { history, desired }: Decision,
  { autoscaler: { spec }, current }: Reading,
  now: number,
): History {
  if (desired === current || !spec.behavior) return history;
  const { policies } = rulesFor(spec, desired > current ? 'scaleUp' : 'scaleDown');
  const longestPeriod = Math.max(...policies.map(({ periodSeconds }) => periodSeconds * 1000));
  return withChange(history, desired - current, now, longestPeriod);
}
