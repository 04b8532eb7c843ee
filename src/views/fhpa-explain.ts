import { blocksScaling } from '../kube/objects.ts';
import { fittedTable, indent, line, toned, type Line, type Part } from '../terminal/lines.ts';
import { warningLines } from './move.ts';

interface ClusterRow {
  name: string;
  replicas: number;
  ready: number;
  unready: number;
  unsampled: number;
  usage: { metric: string; current?: string }[];
  leftOut?: string;
}

interface MetricRow {
  name: string;
  current?: string;
  target: string;
  ratio?: number;
  adjustedRatio?: number;
  pods?: number;
  proposal?: number;
  wins: boolean;
  problem?: string;
}

export interface AutoscalerView {
  namespace?: string;
  name: string;
  target: string;
  algorithm: string;
  currentReplicas: number;
  desiredReplicas: number;
  calibration?: number;
  conditions: { type: string; status: string; reason?: string; message?: string }[];
  clusters: ClusterRow[];
  metrics: MetricRow[];
  limits: { replicas: number; by: string }[];
  warnings: string[];
  notes: string[];
}

const figure = (value: number) => String(Number(value.toFixed(3)));

function clusterLines(clusters: ClusterRow[], width: number): Line[] {
  const [first] = clusters;
  if (!first) return [];
  const titles = [
    'CLUSTER',
    'REPLICAS',
    'READY',
    'UNREADY',
    'UNSAMPLED',
    ...first.usage.map(({ metric }) => metric),
  ];
  const rows = clusters.map(({ name, replicas, ready, unready, unsampled, usage }): Part[] => {
    return [
      name,
      ...[replicas, ready, unready, unsampled].map(String),
      ...usage.map(({ current }) => current ?? '-'),
    ];
  });
  const leftOut = clusters.flatMap(({ name, leftOut: reason }) =>
    reason ? `${name} is left out: ${reason}` : [],
  );
  return [
    ...fittedTable([titles.map((title) => toned('muted', title)), ...rows], width),
    ...warningLines(leftOut),
    [],
  ];
}

function metricLines(metric: MetricRow, calibration = 1): Line[] {
  const { name, current, target, ratio = 0, adjustedRatio, pods, proposal, wins, problem } = metric;
  if (problem) return [line(toned('bad', '✗ '), `${name} fails: ${problem}`)];
  const divisor = calibration === 1 ? '' : ` / calibration ${figure(calibration)}`;
  const steps = [
    adjustedRatio !== undefined &&
      `allowing for unready and unsampled pods, the ratio is ${figure(adjustedRatio)}`,
    pods === undefined
      ? `that is within the tolerance${adjustedRatio === undefined ? '' : ', or points the other way'}, so it proposes ${proposal}`
      : `${figure(adjustedRatio ?? ratio)} × ${pods} pods${divisor}, rounded up, proposes ${proposal}`,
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

export function autoscalerLines(view: AutoscalerView, width: number): Line[] {
  const {
    namespace,
    name,
    target,
    algorithm,
    currentReplicas: now,
    desiredReplicas: wanted,
  } = view;
  const change = now === wanted ? `stays at ${now}` : `${now} → ${wanted} replicas`;
  const isTargetUnread = view.conditions.some(({ reason }) => reason === 'FailedGetScaleTargetRef');
  const verdict = isTargetUnread ? 'no decision' : change;
  const blocked = view.conditions.filter(blocksScaling);
  return [
    line(
      toned('strong', `FederatedHPA ${namespace}/${name}`),
      ` (${target}): `,
      toned('accent', verdict),
      toned('muted', `, by the ${algorithm} algorithm`),
    ),
    ...indent([
      ...clusterLines(view.clusters, width - 2),
      ...view.metrics.flatMap((metric) => metricLines(metric, view.calibration)),
      ...view.limits.map(({ replicas, by }) => line(`that becomes ${replicas}, by ${by}`)),
      ...blocked.map(({ reason, message }) =>
        line(toned('bad', `nothing scales (${reason}): `), message),
      ),
      ...warningLines(view.warnings),
      ...view.notes.map((note) => line(toned('muted', note))),
    ]),
  ];
}
