// The report of `fhpa simulate`: the replicas over time, as a chart or a table, and a summary.
import type { Algorithm } from '../autoscaler/calculator/defects.ts';
import { describeAmount } from '../autoscaler/calculator/metrics.ts';
import type { Tick } from '../autoscaler/simulate/simulate.ts';
import { summarize } from '../autoscaler/simulate/summary.ts';
import { formatDuration } from '../kube/duration.ts';
import { chart, type Series } from '../terminal/chart.ts';
import { line, table, toned, type Line } from '../terminal/lines.ts';

const CHART_HEIGHT = 5;
const WIDEST_CHART = 120;

/** One for each row of the load file. */
export interface SimulationItem {
  seconds: number;
  replicas: number;
}

export interface SimulationReport {
  algorithm: Algorithm;
  /** The load's columns. */
  metricNames: string[];
  ticks: Tick[];
}

export function simulationItems({ ticks }: SimulationReport): SimulationItem[] {
  return ticks.filter(({ isRow }) => isRow).map(({ seconds, replicas }) => ({ seconds, replicas }));
}

/** With a terminal's width it draws charts, and without one a table. */
export function simulationLines(report: SimulationReport, width: number | undefined): Line[] {
  const body = width === undefined ? tableLines(report) : chartLines(report, width);
  return [...body, [], ...summaryLines(report)];
}

function tableLines(report: SimulationReport): Line[] {
  const rows = simulationItems(report).map(({ seconds, replicas }) => [
    `${seconds}`,
    `${replicas}`,
  ]);
  return table([['SECONDS', 'REPLICAS'], ...rows]);
}

function chartLines({ ticks, metricNames }: SimulationReport, width: number): Line[] {
  const pointsOf = (valueOf: (tick: Tick) => number) =>
    ticks.map((tick) => ({ time: tick.seconds, value: valueOf(tick) }));
  const loads = metricNames.map((name): Series => ({
    title: name,
    tone: 'warn',
    points: pointsOf(({ totals }) => Number(totals.get(name))),
    format: (value) => describeAmount(name, BigInt(value)),
  }));
  const replicas: Series = {
    title: 'replicas',
    tone: 'accent',
    points: pointsOf((tick) => tick.replicas),
    format: String,
  };
  const columns = Math.min(width, WIDEST_CHART) - 2;
  const end = formatDuration(summarize(ticks).seconds * 1000);
  return [
    ...[...loads, replicas].flatMap((series) => chart(series, columns, CHART_HEIGHT)),
    line(toned('muted', `└${'─'.repeat(columns)}`)),
    line(toned('muted', `0${end.padStart(columns)}`)),
  ];
}

function summaryLines({ ticks, algorithm }: SimulationReport): Line[] {
  const { seconds, scaleEvents, reversals, secondsOverTarget, replicaHours } = summarize(ticks);
  const share = seconds > 0 ? Math.round((100 * secondsOverTarget) / seconds) : 0;
  return table(
    [
      ['Algorithm:', algorithm],
      ['Scale events:', String(scaleEvents)],
      ['Reversals:', String(reversals)],
      ['Time over target:', `${formatDuration(secondsOverTarget * 1000)} (${share}%)`],
      ['Replica-hours:', replicaHours.toFixed(1)],
    ],
    1,
  );
}
