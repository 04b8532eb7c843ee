// One decision of the autoscaler: a pure function of its input, a history and a time.
import { Failure } from '../../base/errors.ts';
import { formatDuration } from '../../kube/duration.ts';
import type { Condition } from '../../kube/objects.ts';
import { listed } from '../../base/text.ts';
import { calculatorInputFor, type CalculatorInput, type Proposal } from './calculator-input.ts';
import { condition } from './conditions.ts';
import type { Fixes } from './defects.ts';
import { withChange, withProposal, type History } from './history.ts';
import { restrict, rulesFor, stabilize, type Limit } from './limits.ts';
import { describeMetric, type Metric } from './metrics.ts';
import { proposePerPod } from './pod-metrics.ts';
import type { AutoscalerInput } from './autoscaler-input.ts';
import { proposeForExternal, proposeForObject } from './object-metrics.ts';
import { obstacleTo } from './obstacles.ts';
import { unreadMembers } from './unread-members.ts';

export interface MetricResult {
  metric: Metric;
  proposal?: Proposal;
  problem?: string;
}

export interface ScaleDecision {
  desired: number;
  /** False when something kept a decision from being made, and the count merely stays. */
  isMade: boolean;
  conditions: Condition[];
  calibration?: number;
  metricResults: MetricResult[];
  winner?: MetricResult;
  /** What held the winning proposal back, in order. */
  limits: Limit[];
  /** Includes this decision's proposal. `historyAfter` adds its change of replicas. */
  history: History;
}

const READY = condition('AbleToScale', true, 'ReadyForNewScale', 'nothing holds the count back');

// metrics-server's default resolution.
const SAMPLE_LAG = 60_000;

const PROPOSERS = {
  Resource: proposePerPod,
  ContainerResource: proposePerPod,
  Pods: proposePerPod,
  Object: proposeForObject,
  External: proposeForExternal,
};

function evaluateMetric(
  metric: Metric,
  index: number,
  calculatorInput: CalculatorInput,
): MetricResult {
  try {
    return { metric, proposal: PROPOSERS[metric.type](metric, index, calculatorInput) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const readErrors = calculatorInput.input.members.flatMap(({ name, metrics }) => {
      const readError = metrics[index]?.readError;
      return readError ? [`${name}: ${readError}`] : [];
    });
    return { metric, problem: [error.message, ...readErrors.slice(0, 3)].join('; ') };
  }
}

export function decide(
  input: AutoscalerInput,
  fixes: Fixes,
  history: History,
  now: number,
): ScaleDecision {
  const calculatorInput = calculatorInputFor(input, fixes, now);
  const { current, autoscaler } = input;
  const { minReplicas = 1, maxReplicas } = autoscaler.spec;
  const undecided = { desired: current, isMade: false, metricResults: [], limits: [], history };
  const obstacle = obstacleTo(calculatorInput);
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
  const outOfBounds = {
    ...undecided,
    desired: bounded,
    isMade: true,
    limits: [bound],
    conditions: [READY],
  };
  return blockScaleDownIfUnreadable(
    bounded === current
      ? blockScaleDownAfterOverlap(decideByMetrics(calculatorInput, history), calculatorInput)
      : outOfBounds,
    calculatorInput,
  );
}

function decideByMetrics(calculatorInput: CalculatorInput, history: History): ScaleDecision {
  const { input, now, calibration } = calculatorInput;
  const {
    current,
    autoscaler: { spec },
  } = input;
  const metricResults = input.metrics.map((metric, index) =>
    evaluateMetric(metric, index, calculatorInput),
  );
  const replicasOf = (metricResult: MetricResult | undefined) =>
    metricResult?.proposal?.replicas ?? -Infinity;
  const winner = metricResults.reduce((best, each) =>
    replicasOf(each) > replicasOf(best) ? each : best,
  );
  const failed = metricResults.find(({ problem }) => problem);
  // A metric that failed might have asked for more, so the others may raise the count, but not lower it.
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
      metricResults,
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
    metricResults,
    winner,
    limits: [window, limit].filter((each) => each !== undefined),
    history: withProposal(history, proposal, now, longestWindow),
  };
}

function withoutScaleDown(
  decision: ScaleDecision,
  current: number,
  reason: string,
  when: string,
): ScaleDecision {
  if (decision.desired >= current) return decision;
  const limit = { replicas: current, reason, by: `the rule against scaling down ${when}` };
  const others = decision.conditions.filter(({ type }) => type !== 'ScalingLimited');
  const conditions = [
    ...others,
    condition('ScalingLimited', true, reason, `held back by ${limit.by}`),
  ];
  return { ...decision, desired: current, conditions, limits: [...decision.limits, limit] };
}

function blockScaleDownIfUnreadable(
  decision: ScaleDecision,
  { input, fixes, now }: CalculatorInput,
): ScaleDecision {
  const unread = unreadMembers(input, now).map(({ name }) => name);
  if (!fixes.has('blindScaleDown') || unread.length === 0) return decision;
  const when = `while ${listed(unread)} cannot be read`;
  return withoutScaleDown(decision, input.current, 'MemberUnreadable', when);
}

/** Samples look back, so for a while they lack the load that old pods have just handed over. */
function blockScaleDownAfterOverlap(
  decision: ScaleDecision,
  { input, fixes, staying, now }: CalculatorInput,
): ScaleDecision {
  const overlapped = (overlappedAt?: number) => ({
    ...decision,
    history: { ...decision.history, overlappedAt },
  });
  if (staying !== undefined) return overlapped(now);
  const { overlappedAt } = decision.history;
  if (overlappedAt === undefined) return decision;
  if (!fixes.has('overlap') || now - overlappedAt >= SAMPLE_LAG) return overlapped(undefined);
  const when = `for ${formatDuration(SAMPLE_LAG)} after old pods have stopped`;
  return withoutScaleDown(decision, input.current, 'OldPodsStopped', when);
}

/** The history once the decision has been carried out. */
export function historyAfter(
  { history, desired }: ScaleDecision,
  { autoscaler: { spec }, current }: AutoscalerInput,
  now: number,
): History {
  if (desired === current || !spec.behavior) return history;
  const { policies } = rulesFor(spec, desired > current ? 'scaleUp' : 'scaleDown');
  const longestPeriod = Math.max(...policies.map(({ periodSeconds }) => periodSeconds * 1000));
  return withChange(history, desired - current, now, longestPeriod);
}
