import { UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { allNamespacesFlag, exitCodeFlag } from '../../cli/common-flags.ts';
import { flag, type Values } from '../../cli/flags.ts';
import { everythingPropagated } from '../../plan/reading.ts';
import { planComment } from '../../views/plan/comment.ts';
import { plannedItems, planSummary } from '../../views/plan/items.ts';
import { planLines } from '../../views/plan/lines.ts';
import { changesAnything, planView } from '../../views/plan/model.ts';
import { openFleet } from '../shared/fleet.ts';
import { checkNodesFlag } from '../shared/model-flags.ts';
import { CHANGE_FLAGS } from './flags.ts';
import { caveatAbout, loadPlan, readChangeFiles } from './load.ts';

const CLUSTER = { placeholder: 'NAME', completes: 'clusters' } as const;

const FLAGS = {
  ...CHANGE_FLAGS,
  checkNodes: checkNodesFlag,
  addCluster: flag.list({
    placeholder: 'NAME',
    describe: 'Plan as if this cluster joined. Repeatable.',
  }),
  like: flag.string({
    ...CLUSTER,
    placeholder: 'MEMBER',
    describe: 'The member whose labels, APIs and size it has.',
  }),
  removeCluster: flag.list({
    ...CLUSTER,
    describe: 'Plan as if this member were unjoined. Repeatable.',
  }),
  all: flag.boolean({ describe: 'List what does not change too.' }),
  allNamespaces: {
    ...allNamespacesFlag,
    describe: 'With --all, list every namespace, reached or not.',
  },
  diff: flag.boolean({ describe: "Show how each member's manifest changes." }),
  output: flag.choice({ short: 'o', describe: '"markdown" is a comment for a pull request.' }, [
    'json',
    'yaml',
    'markdown',
  ]),
  exitCode: exitCodeFlag('anything would change'),
  failOn: flag.choice({ describe: 'Exit 2 only for a danger, or for a surprise too.' }, [
    'danger',
    'surprise',
  ]),
};

function checkFlags(flags: Values<typeof FLAGS>): void {
  const { filename, addCluster, removeCluster, like, all } = flags;
  if (addCluster.length > 0 !== (like !== undefined)) {
    throw new UsageError('--add-cluster and --like go together');
  }
  if ([filename, flags.delete, addCluster, removeCluster].flat().length === 0 && !all) {
    throw new UsageError('give a change, with -f, --delete, --add-cluster or --remove-cluster');
  }
}

export const plan = defineCommand({
  name: 'plan',
  summary: 'Preview a change to policies, workloads or clusters',
  description: `Show what Karmada would do if the manifests were applied: which policy claims each
    workload, where it goes, and what is created, updated and deleted in each member. Dangers and
    surprises come first.

    It only reads. Each manifest is merged with the live object as kubectl apply would merge it.`,
  usage: ['[-f FILE...] [--delete FILE...] [options]'],
  examples: [
    {
      about: 'Catch a mistyped cluster name',
      line: 'plan -f examples/plan/mistake.yaml --snapshot examples/plan/fleet.yaml',
    },
    {
      about: 'Review a chart, as a comment for a pull request',
      line: 'plan -f - -n shop -o markdown --fail-on danger',
    },
    {
      about: 'Ask whether the fleet can do without a member',
      line: 'plan --remove-cluster member1 --snapshot examples/plan/fleet.yaml',
    },
  ],
  flags: FLAGS,
  maxArgs: 0,

  async run(_args, flags, session) {
    const { printer } = session;
    checkFlags(flags);
    const files = await readChangeFiles(flags, session);
    const fleet = await openFleet(session, flags.snapshot, { isForPlan: true });
    const namespaces = files.applied.length + files.deleted.length > 0 ? [] : [fleet.namespace];
    const request = {
      ...files,
      addClusters: flags.addCluster,
      like: flags.like,
      removeClusters: flags.removeCluster,
      scope: flags.allNamespaces && flags.all ? undefined : namespaces,
    };
    const loaded = await loadPlan(
      fleet,
      request,
      async ({ reader }) => (flags.all ? everythingPropagated(reader) : []),
      flags,
      session,
    );
    if (!loaded) return EXIT.failure;

    const view = planView(loaded.plan, {
      showsAll: flags.all,
      showsDiff: flags.diff,
      showsSecrets: flags.showSecrets,
    });
    const caveat = await caveatAbout(fleet);
    if (caveat) printer.note(`Note: ${caveat}`);
    if (flags.output === 'markdown') printer.text('stdout', planComment(view, caveat));
    else if (flags.output) printer.items(flags.output, plannedItems(view), planSummary(view));
    else await printer.lines('stdout', planLines(view));

    if (loaded.hasFailures) return EXIT.failure;
    const { dangers, surprises } = view.totals;
    const failsOn = { danger: dangers > 0, surprise: dangers + surprises > 0 };
    const hasFinding =
      (flags.failOn && failsOn[flags.failOn]) || (flags.exitCode && changesAnything(view.totals));
    return hasFinding ? EXIT.finding : EXIT.success;
  },
});
