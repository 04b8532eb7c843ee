import { explain as explainDecision } from '../../autoscaler/explain/explain.ts';
import { collectInputs } from '../../autoscaler/inputs/collect.ts';
import { sourceOf } from '../../autoscaler/inputs/source-of.ts';
import { Failure, UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { allNamespacesFlag, outputFlag, snapshotFlag } from '../../cli/common-flags.ts';
import { flag } from '../../cli/flags.ts';
import { show, watchFlag } from '../../cli/watch.ts';
import { autoscalerItem, explainLines } from '../../views/fhpa-explain.ts';
import { warnIfBeyondSnapshot } from '../shared/fleet.ts';
import { algorithmFlag } from './shared.ts';

const WATCH_PERIOD = 5000;

function parseTime(text: string): number {
  const time = /^\d{4}-\d\d-\d\dT.*(Z|[-+]\d\d:\d\d)$/.test(text) ? Date.parse(text) : NaN;
  if (Number.isNaN(time)) {
    throw new Failure(`"${text}" is not a time, such as 2026-01-31T12:00:00Z`);
  }
  return time;
}

export const explain = defineCommand({
  name: 'fhpa explain',
  summary: "Show the arithmetic behind a FederatedHPA's replicas",
  description: `Show why a workload has the replicas that it has: each cluster's pods and usage, each
    metric's ratio and proposal, the one that wins, and what limits it. It only reads.`,
  usage: ['[NAME] [options]'],
  examples: [
    {
      about: 'Explain a saved autoscaler',
      line: 'fhpa explain storefront -n shop --snapshot examples/autoscaler.yaml',
    },
    { about: 'Follow all of them', line: 'fhpa explain -A --watch' },
  ],
  flags: {
    allNamespaces: allNamespacesFlag,
    algorithm: algorithmFlag,
    now: flag.custom(
      { placeholder: 'TIME', describe: 'The time of the decision, for a snapshot.' },
      parseTime,
    ),
    watch: watchFlag,
    output: outputFlag,
    snapshot: snapshotFlag,
  },
  maxArgs: 1,
  completes: 'autoscalers',

  async run([name], flags, session) {
    const { printer } = session;
    if (name !== undefined && flags.allNamespaces) throw new UsageError('a name cannot go with -A');
    const fleet = await session.fleet(flags.snapshot, { isWatched: flags.watch });
    const source = sourceOf(fleet, session.host.signal);
    const namespace = flags.allNamespaces ? undefined : fleet.namespace;
    warnIfBeyondSnapshot(fleet, namespace === undefined ? undefined : [namespace], printer.warn);
    let hasFailures = false;
    const read = async () => {
      const { objects, failures } = await collectInputs(source, namespace, name);
      for (const failure of failures) printer.failure(failure);
      hasFailures = failures.length > 0;
      if (objects.length === 0 && !hasFailures && !flags.watch) {
        printer.note(`No FederatedHPAs found${namespace ? ` in namespace ${namespace}` : ''}.`);
      }
      const now = flags.now ?? session.host.clock.now();
      const items = await session.host.meter.map('Explaining decisions', objects, (each) =>
        autoscalerItem(explainDecision(each, flags.algorithm, now)),
      );
      // A watch tells a change by the lines, whatever it prints.
      const needsLines = !flags.output || flags.watch;
      return { items, lines: needsLines ? explainLines(items, printer.width) : [] };
    };
    await show(
      read,
      { output: flags.output, every: flags.watch ? WATCH_PERIOD : undefined },
      session,
    );
    return hasFailures ? EXIT.failure : EXIT.success;
  },
});
