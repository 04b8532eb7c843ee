// The report of `fhpa explain`.
import { blocksScaling } from '../autoscaler/calculator/conditions.ts';
import type { MetricResult } from '../autoscaler/calculator/decide.ts';
import { describeMetric, type Metric } from '../autoscaler/calculator/metrics.ts';
import { describeCurrent, type ClusterUsage } from '../autoscaler/explain/cluster-usage.ts';
import type { Explanation } from '../autoscaler/explain/explain.ts';
import { count } from '../base/text.ts';
import { fittedTable, indent, line, toned, type Line, type Part } from '../terminal/lines.ts';
import { warningLines } from './move.ts';

interface ConditionItem {
  type: string;
  status: string;
  reason?: string;
  message?: string;
}

/** One for each FederatedHPA. */
export interface AutoscalerItem {
  namespace?: string;
  name: string;
  target: string;
  algorithm: 'karmada' | 'corrected';
  currentReplicas: number;
  desiredReplicas: number;
  fleetReplicas: number;
  conditions: ConditionItem[];
  /** Set where the reader's permissions allow no decision: the FederatedHPA's own status. */
  reported?: { desiredReplicas?: number; conditions: ConditionItem[] };
  /** The conditions in the FederatedHPA's own status by which nothing scales. */
  recordedFailures: ConditionItem[];
  calibration?: number;
  clusters: AutoscalerClusterItem[];
  metrics: AutoscalerMetricItem[];
  limits: { replicas: number; reason: string; by: string }[];
  warnings: string[];
  notes: string[];
}

export interface AutoscalerClusterItem {
  name: string;
  replicas: number;
  ready: number;
  /** Ready, with a CPU sample that is too new to be used. They are not among `ready`. */
  warming: number;
  unready: number;
  unsampled: number;
  /** Of those pods, the ones that an eviction or a surge has left beyond `replicas`. */
  oldPods: number;
  usage: { metric: string; current?: string; ratio?: number }[];
  leftOut?: string;
}

export interface AutoscalerMetricItem {
  name: string;
  current?: string;
  target: string;
  ratio?: number;
  adjustedRatio?: number;
  /** While old pods count: the ratio on the pods that stay. */
  settledRatio?: number;
  pods?: number;
  proposal?: number;
  wins: boolean;
  problem?: string;
}

function conditionItem({ type, status, reason, message }: ConditionItem): ConditionItem {
  return { type, status, reason, message };
}

export function autoscalerItem(explanation: Explanation): AutoscalerItem {
  const { input, decision } = explanation;
  const { metadata, spec, status } = input.autoscaler;
  const isHidden = input.isDenied && decision.conditions.some(blocksScaling);
  const reported = {
    // Karmada writes 0 until it has decided.
    desiredReplicas: status?.desiredReplicas || undefined,
    conditions: (status?.conditions ?? []).map(conditionItem),
  };
  return {
    namespace: metadata.namespace,
    name: metadata.name,
    target: `${spec.scaleTargetRef.kind} ${spec.scaleTargetRef.name}`,
    algorithm: explanation.algorithm,
    currentReplicas: input.current,
    desiredReplicas: decision.desired,
    fleetReplicas: explanation.fleetReplicas,
    conditions: decision.conditions.map(conditionItem),
    reported: isHidden ? reported : undefined,
    recordedFailures: reported.conditions.filter(blocksScaling),
    calibration: decision.calibration,
    clusters: explanation.clusters.map(clusterItem),
    metrics: decision.metricResults.map((each) => metricItem(each, each === decision.winner)),
    limits: decision.limits.map(({ replicas, reason, by }) => ({ replicas, reason, by })),
    warnings: explanation.warnings,
    notes: explanation.notes,
  };
}

function clusterItem({
  name,
  replicas,
  pods,
  oldPods,
  usage,
  leftOut,
}: ClusterUsage): AutoscalerClusterItem {
  return {
    name,
    replicas,
    ready: pods.ready,
    warming: pods.warming,
    unready: pods.unready,
    unsampled: pods.missing,
    oldPods,
    usage: usage.map(({ metric, current, ratio }) => {
      return { metric: describeMetric(metric), current, ratio };
    }),
    leftOut,
  };
}

function metricItem(
  { metric, proposal, problem }: MetricResult,
  wins: boolean,
): AutoscalerMetricItem {
  return {
    name: describeMetric(metric),
    current: proposal && describeCurrent(metric, proposal),
    target: describeTarget(metric),
    ratio: proposal?.ratio,
    adjustedRatio: proposal?.adjustedRatio,
    settledRatio: proposal?.settledRatio,
    pods: proposal?.pods,
    proposal: proposal?.replicas,
    wins,
    problem,
  };
}

function describeTarget({ target }: Metric): string {
  if (target.type === 'Value' && target.value !== undefined) return target.value;
  return target.averageValue === undefined
    ? `${target.averageUtilization}%`
    : `${target.averageValue} a pod`;
}

const figure = (value: number) => String(Number(value.toFixed(3)));

function leftOutLines(clusters: AutoscalerClusterItem[]): Line[] {
  return warningLines(
    clusters.flatMap(({ name, leftOut }) => (leftOut ? `${name} is left out: ${leftOut}` : [])),
  );
}

const COUNTS = ['replicas', 'ready', 'warming', 'unready', 'unsampled'] as const;

function clusterLines(clusters: AutoscalerClusterItem[], width: number): Line[] {
  const [first] = clusters;
  if (!first) return [];
  const counts = COUNTS.filter(
    (key) => key !== 'warming' || clusters.some((each) => each[key] > 0),
  );
  const titles = [
    'CLUSTER',
    ...counts.map((key) => key.toUpperCase()),
    ...first.usage.map(({ metric }) => metric),
  ];
  const rows = clusters.map((cluster): Part[] => [
    cluster.name,
    ...counts.map((key) => String(cluster[key])),
    ...cluster.usage.map(({ current }) => current ?? '-'),
  ]);
  return [
    ...fittedTable([titles.map((title) => toned('muted', title)), ...rows], width),
    ...leftOutLines(clusters),
    [],
  ];
}

function metricLines(metric: AutoscalerMetricItem, calibration = 1): Line[] {
  const { name, current, target, ratio = 0, pods, proposal, wins, problem } = metric;
  const { adjustedRatio, settledRatio } = metric;
  if (problem) return [line(toned('bad', '✗ '), `${name} fails: ${problem}`)];
  const divisor = calibration === 1 ? '' : ` / calibration ${figure(calibration)}`;
  const steps = [
    adjustedRatio !== undefined &&
      `allowing for pods without a usable sample, the ratio is ${figure(adjustedRatio)}`,
    settledRatio !== undefined && `once the old pods have gone, it is ${figure(settledRatio)}`,
    pods === undefined
      ? `that is within the tolerance${adjustedRatio === undefined ? '' : ', or points the other way'}, so it proposes ${proposal}`
      : `${figure(settledRatio ?? adjustedRatio ?? ratio)} × ${figure(pods)} pods${divisor}, rounded up, proposes ${proposal}`,
  ];
  return [
    line(
      wins ? toned('good', '▶ ') : '· ',
      `${name} is ${current} against ${target}: ratio ${figure(ratio)}`,
      wins && toned('good', ' (wins)'),
    ),
    ...indent(steps.flatMap((step) => (step ? [line(step)] : []))),
  ];
}

function blockedLines(conditions: ConditionItem[], source = ''): Line[] {
  return conditions
    .filter(blocksScaling)
    .map(({ reason, message }) =>
      line(toned('bad', `${source}nothing scales (${reason}): `), message),
    );
}

function decisionLines(item: AutoscalerItem, width: number): Line[] {
  return [
    ...clusterLines(item.clusters, width),
    ...item.metrics.flatMap((metric) => metricLines(metric, item.calibration)),
    ...item.limits.map(({ replicas, by }) => line(`that becomes ${replicas}, by ${by}`)),
    ...blockedLines(item.conditions),
    ...blockedLines(item.recordedFailures, 'by its own status, '),
  ];
}

/** What keeps the reader from a decision does not keep the autoscaler from one. */
function reportedLines({ reported, clusters, conditions }: AutoscalerItem): Line[] {
  const { desiredReplicas, conditions: own = [] } = reported ?? {};
  const obstacles = conditions.filter(blocksScaling).flatMap(({ message }) => message ?? []);
  return [
    line(
      desiredReplicas === undefined
        ? 'it has reported no decision of its own'
        : `by its own status, it wants ${count(desiredReplicas, 'replica')}`,
    ),
    ...blockedLines(own),
    ...(clusters.length > 0 ? leftOutLines(clusters) : warningLines(obstacles)),
  ];
}

function outcomeOf(item: AutoscalerItem): Line {
  const { algorithm, currentReplicas: now, desiredReplicas: next } = item;
  if (item.reported) return line(toned('warn', 'you may not read what it decides from'));
  const change = now === next ? `stays at ${now}` : `${now} → ${next} replicas`;
  const isTargetUnread = item.conditions.some(({ reason }) => reason === 'FailedGetScaleTargetRef');
  return line(
    toned('accent', isTargetUnread ? 'no decision' : change),
    toned('muted', `, by the ${algorithm} algorithm`),
    item.recordedFailures.length > 0 &&
      toned('bad', '; its autoscaler reports that nothing scales'),
  );
}

export function autoscalerLines(item: AutoscalerItem, width: number): Line[] {
  const { namespace, name, target } = item;
  return [
    line(toned('strong', `FederatedHPA ${namespace}/${name}`), ` (${target}): `, outcomeOf(item)),
    ...indent([
      ...(item.reported ? reportedLines(item) : decisionLines(item, width - 2)),
      ...warningLines(item.warnings),
      ...item.notes.map((note) => line(toned('muted', note))),
    ]),
  ];
}

/** With an empty line between each two. */
export function explainLines(items: AutoscalerItem[], width: number): Line[] {
  return items.flatMap((item) => [[], ...autoscalerLines(item, width)]).slice(1);
}
