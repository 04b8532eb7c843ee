import { UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { flag } from '../../cli/flags.ts';
import { describeKind } from '../../karmada/fleet/snapshot/kinds.ts';
import { typeOf } from '../../kube/kinds.ts';
import type { Change } from '../../plan/change/read-change.ts';
import { asObject } from '../../plan/change/written.ts';
import type { ChangePlan, PlannedWorkload } from '../../plan/planner.ts';
import { everythingPropagated } from '../../plan/reading.ts';
import { renderWorkload, type Rendered } from '../../plan/rendered.ts';
import {
  hasChosenPolicy,
  isChosen,
  missingNames,
  namedIds,
  requireLabels,
  resolveSelection,
  scopeOfChoice,
  type ResolvedSelection,
} from '../../propagation/state/select.ts';
import { renderedDiff, renderedItem, renderedYaml } from '../../views/plan/render.ts';
import { openFleet } from '../shared/fleet.ts';
import {
  clusterFilterFlag,
  requireClusters,
  SELECTION_FLAGS,
  selectionFrom,
  WORKLOADS_USAGE,
} from '../shared/selection.ts';
import { CHANGE_FLAGS } from './flags.ts';
import { loadPlan, readChangeFiles } from './load.ts';
import { writeManifests } from './output-dir.ts';

const FLAGS = {
  ...SELECTION_FLAGS,
  cluster: { ...clusterFilterFlag, describe: 'Only what this member gets.' },
  ...CHANGE_FLAGS,
  diff: flag.boolean({
    describe: 'Show them against the template, with the cause of each change.',
  }),
  outputDir: flag.string({
    placeholder: 'DIR',
    completes: 'files',
    describe: 'Write a folder for each cluster.',
  }),
  output: flag.choice(
    { short: 'o', describe: 'Print {"items": [...]}, with the cluster of each manifest.' },
    ['json', 'yaml'],
  ),
};

/** The templates to read beside the change: none, unless workloads are chosen. */
async function candidates({ reader }: Change, choice: ResolvedSelection | undefined) {
  if (!choice) return [];
  await reader.readTemplates(choice.kinds.map(typeOf));
  if (choice.named.length > 0) return namedIds(choice);
  const ids = await everythingPropagated(reader);
  requireLabels(choice, ids, reader);
  return ids;
}

function chosenFrom(
  { workloads, replay, edits }: ChangePlan,
  choice: ResolvedSelection | undefined,
): PlannedWorkload[] {
  if (choice && choice.named.length === 0) {
    return workloads.filter(({ id }) => {
      const template = replay.state.templates.get(id);
      return template && isChosen(template, choice);
    });
  }
  const named = new Set(
    choice
      ? namedIds(choice).filter((id) => hasChosenPolicy(replay.state.templates.get(id), choice))
      : edits.map(({ id }) => id),
  );
  return workloads.filter(({ id, isChanged }) => named.has(id) || (!choice && isChanged));
}

export const render = defineCommand({
  name: 'render',
  summary: 'Print the manifests that members get',
  description: `Print each member's manifest, with its share of the replicas and every override, as
    YAML that kubeconform or conftest can read. With -f it is the manifest after that change, and
    without workloads, all that the change names or alters.

    It only reads. The labels and annotations that Karmada keeps for itself are left out.`,
  usage: [`${WORKLOADS_USAGE} [-f FILE...] [options]`, '-f FILE... [options]'],
  examples: [
    {
      about: 'Show which override changes what',
      line: 'render deploy/web -n shop --diff --snapshot examples/plan/fleet.yaml',
    },
    {
      about: 'Check a repository with no credentials',
      line: 'render -R -f manifests --snapshot clusters.yaml --output-dir out',
    },
  ],
  flags: FLAGS,
  maxArgs: Infinity,
  completes: 'workloads',

  async run(args, flags, session) {
    const { printer } = session;
    const { diff, outputDir, output, cluster } = flags;
    if ([diff, outputDir, output].filter(Boolean).length > 1) {
      throw new UsageError('give only one of --diff, --output-dir and -o');
    }
    const choosesAny =
      args.length > 0 || flags.all || flags.selector !== undefined || flags.policy !== undefined;
    const selection =
      choosesAny || flags.filename.length === 0 ? selectionFrom(args, flags) : undefined;
    const files = await readChangeFiles(flags, session);
    const fleet = await openFleet(session, flags.snapshot, { isForPlan: true });
    const given = files.applied.map(asObject);
    const choice =
      selection &&
      (await resolveSelection(
        fleet,
        selection,
        given.map((each) => describeKind(each, given)),
      ));
    const request = { ...files, scope: choice ? scopeOfChoice(choice) : [] };
    const loaded = await loadPlan(
      fleet,
      request,
      (change) => candidates(change, choice),
      flags,
      session,
    );
    if (!loaded) return EXIT.failure;

    const { replay } = loaded.plan;
    requireClusters(cluster === undefined ? [] : [cluster], replay.clusterState);
    const isNamed = Boolean(choice?.named.length);
    const results: Rendered[] = [];
    for (const each of chosenFrom(loaded.plan, choice)) {
      results.push(await renderWorkload(replay, each, { cluster, isNamed }));
    }
    const manifests = results.flatMap((each) => each.manifests);
    const failures = [
      ...(choice ? missingNames(choice, replay.state, replay.setting.gapIn) : []),
      ...results.flatMap((each) => each.failures),
    ];
    results.flatMap((each) => each.warnings).forEach((warning) => printer.warn(warning));

    const showing = { showsSecrets: flags.showSecrets };
    if (output) {
      printer.items(
        output,
        manifests.map((each) => renderedItem(each, showing)),
      );
    } else if (outputDir) await writeManifests(outputDir, manifests, showing, session);
    else if (diff) await printer.lines('stdout', renderedDiff(manifests, showing));
    else for (const each of manifests) printer.text('stdout', renderedYaml(each, showing));
    if (manifests.length + failures.length === 0) printer.note('No manifests found.');
    for (const failure of failures) printer.failure(failure);
    return failures.length > 0 || loaded.hasFailures ? EXIT.failure : EXIT.success;
  },
});
