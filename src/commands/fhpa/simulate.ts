import { refusalWarnings } from '../../autoscaler/admission.ts';
import { FIXES } from '../../autoscaler/calculator/defects.ts';
import { algorithmFor, algorithmWarnings } from '../../autoscaler/calculator/history.ts';
import { readLoad } from '../../autoscaler/simulate/load-file.ts';
import { readScenario } from '../../autoscaler/simulate/read-scenario.ts';
import { simulate as replay } from '../../autoscaler/simulate/simulate.ts';
import { timelineOf } from '../../autoscaler/simulate/timeline.ts';
import { UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { outputFlag, snapshotFlag } from '../../cli/common-flags.ts';
import { flag } from '../../cli/flags.ts';
import { readOneInput } from '../../kube/files/inputs.ts';
import { simulationItems, simulationLines } from '../../views/fhpa-simulate.ts';
import { algorithmFlag, openSource } from './shared.ts';

const USUAL_SAMPLE_DELAY = 15_000;
const LONGEST_DELAY = 86_400_000;
// Characters. A load of this size takes about half a second.
const SLOW_TO_READ = 1_000_000;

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
    podStartup: flag.withDefault(
      '0s',
      flag.duration({ describe: 'How long a new pod takes to become Ready.' }),
    ),
    sampleDelay: flag.duration({
      describe:
        'How long a pod must be Ready before its CPU sample counts. Default: 15s if pods take time to start, or else 0s.',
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
    const { podStartup, sampleDelay = podStartup > 0 ? USUAL_SAMPLE_DELAY : 0 } = flags;
    if (Math.max(podStartup, sampleDelay) > LONGEST_DELAY) {
      throw new UsageError('--pod-startup and --sample-delay must be at most 24h');
    }
    const scenario = await readScenario(await openSource(flags.snapshot, session), name);
    for (const warning of refusalWarnings(scenario.autoscaler)) printer.warn(warning);
    const metricNames = [...new Set(scenario.metrics.map((metric) => metric.name))];
    const file = await readOneInput(flags.load, host);
    const load = await host.meter.during(`Reading ${file.name}`, undefined, (task) => {
      if (file.text.length > SLOW_TO_READ) task.announce();
      return readLoad(file, metricNames);
    });
    const algorithm = algorithmFor(scenario.autoscaler, flags.algorithm);
    for (const warning of algorithmWarnings(scenario.autoscaler)) printer.warn(warning);
    const ticks = replay(
      { ...scenario, podStartup, sampleDelay },
      load,
      FIXES[algorithm],
      printer.warn,
    );

    const timeline = await host.meter.during('Replaying the load', load.seconds.length, (task) =>
      timelineOf(ticks, task),
    );

    const report = { algorithm, load, timeline };
    if (flags.output) {
      printer.items(flags.output, simulationItems(report));
    } else {
      const width = printer.terminal('stdout') ? printer.width : undefined;
      await printer.lines('stdout', simulationLines(report, width));
    }
    return EXIT.success;
  },
});
