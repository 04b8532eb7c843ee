import { FIXES } from '../../autoscaler/calculator/defects.ts';
import { recordedAlgorithm } from '../../autoscaler/calculator/history.ts';
import { readLoad } from '../../autoscaler/simulate/load-file.ts';
import { describeAmount, metricsOf } from '../../autoscaler/calculator/metrics.ts';
import { autoscalerSchema } from '../../autoscaler/schemas.ts';
import {
  simulate as replay,
  summarize,
  type Subject,
  type Tick,
} from '../../autoscaler/simulate/simulate.ts';
import type { MetricsSource } from '../../autoscaler/inputs/metrics-source.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { outputFlag, snapshotFlag } from '../../cli/common-flags.ts';
import { flag } from '../../cli/flags.ts';
import { Failure, UsageError } from '../../base/errors.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import { formatDuration } from '../../kube/duration.ts';
import { readOneInput } from '../../kube/files/inputs.ts';
import { validateOrThrow } from '../../kube/schema.ts';
import { chart, type Series } from '../../terminal/chart.ts';
import { line, table, toned, type Line } from '../../terminal/lines.ts';
import { algorithmFlag, openSource } from './shared.ts';

const CHART_HEIGHT = 5;

export const simulate = defineCommand({
  name: 'fhpa simulate',
  summary: 'Replay a load against a FederatedHPA',
  description: `Replay a load against a FederatedHPA, starting from its template's replicas and requests.

    The load is CSV: a "seconds" column, then a column for each resource or metric, which holds the
    workload's total (one cluster's, if it is Duplicated).`,
  usage: ['NAME --load FILE [options]'],
  examples: [
    {
      about: 'Try a day of load',
      line: 'fhpa simulate storefront -n shop --load examples/load.csv --snapshot examples/autoscaler.yaml',
    },
  ],
  flags: {
    load: flag.string({
      placeholder: 'FILE',
      completes: 'files',
      describe: 'The load, as a CSV file, URL or -. Required.',
    }),
    algorithm: algorithmFlag,
    output: outputFlag,
    snapshot: snapshotFlag,
  },
  maxArgs: 1,
  completes: 'autoscalers',

  async run([name], flags, session) {
    const { printer, host } = session;
    if (name === undefined || flags.load === undefined) {
      throw new UsageError('give the NAME of a FederatedHPA, and --load');
    }
    const subject = await readSubject(await openSource(flags.snapshot, session), name);
    const names = [...new Set(subject.metrics.map((metric) => metric.name))];
    const rows = readLoad(await readOneInput(flags.load, host), names);
    const algorithm = flags.algorithm ?? recordedAlgorithm(subject.autoscaler) ?? 'karmada';
    const ticks = replay(subject, rows, FIXES[algorithm], printer.warn);
    const items = ticks
      .filter(({ isRow }) => isRow)
      .map(({ seconds, replicas }) => ({ seconds, replicas }));

    if (flags.output) {
      printer.items(flags.output, items);
    } else {
      const rowLines = () =>
        table([['SECONDS', 'REPLICAS'], ...items.map((item) => Object.values(item).map(String))]);
      const body = printer.terminal('stdout')
        ? chartLines(ticks, names, printer.width)
        : rowLines();
      await printer.lines('stdout', [...body, [], ...summaryLines(ticks, algorithm)]);
    }
    return EXIT.success;
  },
});

async function readSubject(source: MetricsSource, name: string): Promise<Subject> {
  const { namespace } = source.fleet;
  const found = await source.fleet.find(AUTOSCALERS, { namespace, name });
  if (!found) throw new Failure(`there is no FederatedHPA "${name}" in namespace ${namespace}`);
  const autoscaler = validateOrThrow(autoscalerSchema, found);
  const [target, template] = await Promise.all([
    source.target(autoscaler, []),
    source.template(autoscaler),
  ]);
  const { kind, name: targetName } = autoscaler.spec.scaleTargetRef;
  if (!target || !template) {
    throw new Failure(`its target, ${kind} ${namespace}/${targetName}, cannot be found`);
  }
  return {
    autoscaler,
    metrics: metricsOf(autoscaler),
    replicas: target.replicas,
    podSpec: template.spec.template?.spec ?? {},
  };
}

function chartLines(ticks: Tick[], names: string[], width: number): Line[] {
  const over = (valueOf: (tick: Tick) => number) =>
    ticks.map((tick) => ({ time: tick.seconds, value: valueOf(tick) }));
  const series: Series[] = [
    ...names.map((name): Series => {
      const points = over(({ totals }) => Number(totals.get(name)));
      return {
        title: name,
        tone: 'warn',
        points,
        format: (value) => describeAmount(name, BigInt(value)),
      };
    }),
    { title: 'replicas', tone: 'accent', points: over(({ replicas }) => replicas), format: String },
  ];
  const columns = Math.min(width, 120) - 2;
  const end = formatDuration(summarize(ticks).seconds * 1000);
  const axis = [
    line(toned('muted', `└${'─'.repeat(columns)}`)),
    line(toned('muted', `0${end.padStart(columns)}`)),
  ];
  return [...series.flatMap((each) => chart(each, columns, CHART_HEIGHT)), ...axis];
}

function summaryLines(ticks: Tick[], algorithm: string): Line[] {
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
