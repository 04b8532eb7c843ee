import pLimit from 'p-limit';
import { mapLazily } from '../../base/collections.ts';
import { UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { exitCodeFlag, outputFlag } from '../../cli/common-flags.ts';
import { flag, type Values } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import { show, watchFlag, type Report } from '../../cli/watch.ts';
import { stateOn, type WorkloadStatus } from '../../diagnosis/diagnose.ts';
import { readEventsAndPods, withUnanswered } from '../../diagnosis/events-and-pods.ts';
import { following } from '../../diagnosis/follow.ts';
import { isWell } from '../../diagnosis/problem.ts';
import { isInBulk, type Subjects } from '../../diagnosis/subjects.ts';
import { StatusReader, type FleetStatus } from '../../diagnosis/fleet-status.ts';
import { statusItem } from '../../views/status/items.ts';
import {
  isOnCluster,
  isWorthListing,
  occupancyLine,
  separated,
  treeLines,
} from '../../views/status/report.ts';
import { idlePolicyLines, statusTable, summaryLine } from '../../views/status/table.ts';
import { openFleet } from '../shared/fleet.ts';
import { MODEL_FLAGS, longRunningModelOf } from '../shared/model-flags.ts';
import { clusterFilterFlag, describeNoneFound, requireClusters } from '../shared/selection.ts';
import { askedFor, SUBJECT_FLAGS, subjectsOf } from './subjects.ts';

const TREES_AT_ONCE = 8;
const WATCH_PERIOD = 500;
/** Events and pods are not watched, so they are read again this often. */
const EXTRAS_LIFETIME = 5000;

const FLAGS = {
  ...SUBJECT_FLAGS,
  cluster: {
    ...clusterFilterFlag,
    describe: 'Only what is on this member, dependencies and old copies included.',
  },
  problems: flag.boolean({ describe: 'Hide the workloads that have no problem.' }),
  pods: flag.boolean({ describe: "Draw each workload's tree, with its pods in the members." }),
  watch: watchFlag,
  exitCode: exitCodeFlag('any workload is neither Ready nor Complete'),
  output: outputFlag,
  ...MODEL_FLAGS,
};

type StatusFlags = Values<typeof FLAGS>;

interface StatusReport extends Report {
  shown: WorkloadStatus[];
}

function chosenFrom(
  { statuses, context }: FleetStatus,
  subjects: Subjects,
  { cluster }: StatusFlags,
): WorkloadStatus[] {
  if (cluster === undefined) {
    return isInBulk(subjects) && subjects.kinds.length === 0
      ? statuses.filter(isWorthListing)
      : statuses;
  }
  const there = statuses.filter((each) => isOnCluster(each, cluster));
  if (there.length === 0 && context.clusterState) {
    requireClusters([cluster], context.clusterState);
  }
  return there;
}

async function reportOn(
  fleetStatus: FleetStatus,
  subjects: Subjects,
  flags: StatusFlags,
  { printer, host }: Session,
): Promise<StatusReport> {
  const { fleet, scope } = fleetStatus.reader;
  const { cluster, pods: withPods, output } = flags;
  const chosen = chosenFrom(fleetStatus, subjects, flags);
  const asked = flags.problems ? chosen.filter(({ problems }) => problems.length > 0) : chosen;
  const drawsTrees = withPods || (chosen.length === 1 && !isInBulk(subjects));
  const detailed = drawsTrees && (withPods || !output) ? asked : [];
  const extras = await pLimit(TREES_AT_ONCE).map(detailed, (each) =>
    readEventsAndPods(fleet, each, { withPods, signal: host.signal }),
  );
  const shown = asked.map((each, index) =>
    withUnanswered(each, extras[index] ?? {}, fleetStatus.context),
  );
  const items = mapLazily(shown, (each, index) => statusItem(each, extras[index]));
  const idlePolicies = cluster === undefined ? fleetStatus.idlePolicies : [];
  const report = {
    items,
    shown,
    beside: { idlePolicies, leftOut: fleetStatus.leftOut },
    content: flags.watch ? JSON.stringify([[...items], idlePolicies]) : undefined,
  };
  if (output && !flags.watch) return { ...report, lines: [] };

  const table = { width: printer.width, showsNamespaces: scope?.length !== 1, cluster };
  const where =
    isInBulk(subjects) && subjects.namespace ? ` in namespace ${subjects.namespace}` : '';
  const summary = chosen.length > 0 && !drawsTrees ? [summaryLine(chosen)] : [];
  const lines = separated([
    drawsTrees ? treeLines(shown, extras, fleet.serverTime()) : statusTable(shown, table),
    cluster === undefined ? summary : [occupancyLine(chosen, cluster, where)],
    idlePolicyLines(idlePolicies),
  ]);
  return { ...report, lines };
}

export const status = defineCommand({
  name: 'status',
  summary: 'Show what runs where, and what is wrong',
  description: `Follow each workload from its policy to its copies in the members, and name the first
    step that fails, and how to fix it. One workload gets a tree, and many a line each, with problems first.

    It covers the namespace unless workloads are chosen, and includes what no policy propagates.`,
  usage: ['[TYPE NAME... | TYPE/NAME... | -l SELECTOR | -f FILE...] [options]'],
  examples: [
    { about: 'Everything in a saved fleet', line: 'status -A --snapshot examples/fleet.yaml' },
    { about: 'One workload, with its pods', line: 'status deploy/web -n shop --pods' },
    { about: 'Is the drain finished?', line: 'status -A --cluster member1' },
  ],
  flags: FLAGS,
  maxArgs: Infinity,
  completes: 'workloads',

  async run(args, flags, session) {
    const { printer, host } = session;
    if (flags.watch && flags.exitCode) {
      throw new UsageError('--exit-code cannot go with --watch', {
        hint: '`wait` blocks until all is ready',
      });
    }
    const asked = await askedFor(args, flags, session, { defaultsToAll: true });
    const fleet = await openFleet(session, flags.snapshot, {
      isWatched: flags.watch,
      allNamespaces: flags.allNamespaces,
    });
    const subjects = await subjectsOf(asked, fleet, session);
    const model = await longRunningModelOf(fleet, flags);
    const statusReader = new StatusReader({
      fleet,
      model,
      signal: host.signal,
      isWatched: flags.watch,
      cluster: flags.cluster,
    });
    const current = following(fleet, statusReader, subjects);

    let last: { fleetStatus: FleetStatus; report: StatusReport; at: number } | undefined;
    const reported = new Set<string>();
    const read = async () => {
      const fleetStatus = await current();
      if (last?.fleetStatus === fleetStatus && host.clock.monotonic() - last.at < EXTRAS_LIFETIME) {
        return last.report;
      }
      for (const each of fleetStatus.leftOut) printer.remark(each);
      for (const failure of [...fleetStatus.missing, ...fleetStatus.malformed].filter(
        ({ message }) => !reported.has(message),
      )) {
        reported.add(failure.message);
        printer.failure(failure);
      }
      last = {
        fleetStatus,
        report: await reportOn(fleetStatus, subjects, flags, session),
        at: host.clock.monotonic(),
      };
      return last.report;
    };
    await show(
      read,
      { output: flags.output, every: flags.watch ? WATCH_PERIOD : undefined },
      session,
    );

    if (!last || flags.watch) return EXIT.success;
    if (reported.size > 0) return EXIT.failure;
    const chosen = chosenFrom(last.fleetStatus, subjects, flags);
    if (chosen.length === 0 && !flags.cluster) {
      printer.note(Array.isArray(asked) ? 'No workloads found.' : describeNoneFound(fleet, asked));
    }
    const isAllWell = last.report.shown.every((each) => isWell(stateOn(each, flags.cluster)));
    return flags.exitCode && !isAllWell ? EXIT.finding : EXIT.success;
  },
});
