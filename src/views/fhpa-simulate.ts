// The report of `fhpa simulate`: the replicas over time, as a chart or a table, and a summary.
import type { Algorithm } from '../autoscaler/calculator/defects.ts';
import { describeAmount } from '../autoscaler/calculator/metrics.ts';
import type { LoadSeries } from '../autoscaler/simulate/load-file.ts';
import type { Stretch, Timeline } from '../autoscaler/simulate/timeline.ts';
import { formatDuration } from '../kube/duration.ts';
import { chart, type Series } from '../terminal/chart.ts';
import { line, table, toned, type Line } from '../terminal/lines.ts';

const COLUMN_GAP = 3;
const CHART_HEIGHT = 5;
const WIDEST_CHART = 120;

/** One for each row of the load file. */
export interface SimulationItem {
  seconds: number;
  replicas: number;
}

export interface SimulationReport {
  algorithm: Algorithm;
  load: LoadSeries;
  timeline: Timeline;
}

export function simulationItems({ timeline: { stretches } }: SimulationReport): SimulationItem[] {
  return stretches
    .filter(({ row }, index) => row !== stretches[index - 1]?.row)
    .map(({ from, replicas }) => ({ seconds: from, replicas }));
}

/** With a terminal's width it draws charts, and without one a table. */
export function simulationLines(report: SimulationReport, width: number | undefined): Line[] {
  const body = width === undefined ? tableLines(report) : chartLines(report, width);
  return [...body, [], ...summaryLines(report)];
}

/** Aligned here, because `table` takes a kilobyte for each of what may be two million rows. */
function tableLines(report: SimulationReport): Line[] {
  const rows = [{ seconds: 'SECONDS', replicas: 'REPLICAS' }, ...simulationItems(report)];
  const widest = rows.reduce((most, { seconds }) => Math.max(most, `${seconds}`.length), 0);
  return rows.map(({ seconds, replicas }) => [
    { text: `${seconds}`.padEnd(widest + COLUMN_GAP) + replicas },
  ]);
}

function chartLines({ load, timeline }: SimulationReport, width: number): Line[] {
  const pointsOf = (valueOf: (stretch: Stretch) => number) =>
    timeline.stretches.flatMap((stretch) =>
      [stretch.from, stretch.to].map((time) => ({ time, value: valueOf(stretch) })),
    );
  const loads = [...load.totals].map(([name, amounts]): Series => ({
    title: name,
    tone: 'warn',
    points: pointsOf(({ row }) => Number(amounts[row])),
    format: (value) => describeAmount(name, BigInt(value)),
  }));
  const replicas: Series = {
    title: 'replicas',
    tone: 'accent',
    points: pointsOf((stretch) => stretch.replicas),
    format: String,
  };
  const columns = Math.min(width, WIDEST_CHART) - 2;
  const end = formatDuration(timeline.summary.seconds * 1000);
  return [
    ...[...loads, replicas].flatMap((series) => chart(series, columns, CHART_HEIGHT)),
    line(toned('muted', `└${'─'.repeat(columns)}`)),
    line(toned('muted', `0${end.padStart(columns)}`)),
  ];
}

function summaryLines({ timeline, algorithm }: SimulationReport): Line[] {
  const { seconds, scaleEvents, reversals, secondsOverTarget, replicaSeconds } = timeline.summary;
  const share = seconds > 0 ? Math.round((100 * secondsOverTarget) / seconds) : 0;
  return table(
    [
      ['Algorithm:', algorithm],
      ['Scale events:', String(scaleEvents)],
      ['Reversals:', String(reversals)],
      ['Time over target:', `${formatDuration(secondsOverTarget * 1000)} (${share}%)`],
      ['Replica-hours:', (replicaSeconds / 3600).toFixed(1)],
    ],
    1,
  );
}
