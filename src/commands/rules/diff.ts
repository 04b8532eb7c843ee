import { defineCommand, EXIT } from '../../cli/command.ts';
import { exitCodeFlag, outputFlag } from '../../cli/common-flags.ts';
import type { Session } from '../../cli/session.ts';
import { groupBy } from '../../collections.ts';
import { UsageError } from '../../errors.ts';
import { checkCustomizations, failuresOf } from '../../interpreter/check.ts';
import { readStoredCustomization, type Target } from '../../interpreter/customization.ts';
import {
  effectsOn,
  headlineOf,
  LEAVES_NO_RECORD,
  ruleChanges,
} from '../../interpreter/impact/impact.ts';
import type { Effect, RuleChange } from '../../interpreter/impact/impact.ts';
import { readSubjects } from '../../interpreter/impact/subjects.ts';
import { RULES } from '../../interpreter/rules.ts';
import { Runner } from '../../interpreter/runner.ts';
import { CUSTOMIZATIONS } from '../../karmada/resources.ts';
import { describeKey } from '../../kube/objects.ts';
import { breathe } from '../../kube/time.ts';
import { count } from '../../text.ts';
import { diffLines } from '../../ui/diff.ts';
import { indent, line, toned, type Line } from '../../ui/lines.ts';
import { loadCustomizations } from '../interpret/inputs.ts';
import { FLAGS } from '../interpret/options.ts';

interface Item {
  workload: Target & { namespace?: string; name: string };
  changes: Effect[];
}

function impactLines({ apiVersion, kind }: Target, changes: RuleChange[], items: Item[]): Line[] {
  const effects = items.flatMap(({ workload, changes: own }) =>
    own.map((effect) => ({ ...effect, name: describeKey(workload) })),
  );
  const sections = [...groupBy(effects, headlineOf)].flatMap(([headline, group]) => [
    line(
      toned(
        'warn',
        `${new Set(group.map(({ name }) => name)).size} of ${items.length} ${headline}`,
      ),
    ),
    ...indent(
      group.flatMap(({ name, cluster, differences, error }) => [
        line(name, cluster && ` on ${cluster}`),
        ...indent(error === undefined ? diffLines(differences) : [line(toned('bad', error))]),
      ]),
    ),
  ]);
  const calm =
    changes.length === 0
      ? 'The scripts are those on the server.'
      : `No change is found in ${count(items.length, 'workload')}.`;
  return [
    line(toned('strong', `${apiVersion} ${kind}`)),
    ...indent(sections.length > 0 ? sections : [line(calm)]),
  ];
}

function explainBaselines({ kind }: Target, changes: RuleChange[], { printer }: Session): void {
  for (const {
    rule: { operation },
    before,
    after,
  } of changes) {
    const rival = before.find(({ name }) => !after.some((each) => each.name === name));
    if (rival && after.length > 0 && operation !== 'InterpretDependency') {
      printer.warn(
        `Karmada refuses these rules while ${rival.name} scripts ${operation} for ${kind}; they are compared as its replacement`,
      );
    }
    if (after.length === 0)
      printer.warn(
        `${kind} loses its ${operation} rule; what Karmada does without it is not predicted`,
      );
    else if (before.length > 0) continue;
    else if (LEAVES_NO_RECORD.includes(operation))
      printer.warn(
        `${kind} has no ${operation} rule to compare with, so only its errors are shown`,
      );
    else
      printer.note(
        `${kind} has no ${operation} rule on the server, so it is compared with what Karmada has recorded.`,
      );
  }
}

export const diff = defineCommand({
  name: 'rules diff',
  summary: 'Show what a change of rules would do to live workloads',
  description: `Run the rules in a file, and those on the server, over the live workloads of their kinds, and
    list what would change. It covers every namespace unless -n is given, and writes nothing.`,
  usage: ['-f FILE [options]'],
  examples: [
    {
      about: 'Before applying new rules',
      line: 'rules diff -f examples/rules/customization.yaml --exit-code',
    },
  ],
  flags: {
    filename: FLAGS.filename,
    recursive: FLAGS.recursive,
    exitCode: exitCodeFlag('something would change'),
    output: outputFlag,
  },
  maxArgs: 0,

  async run(_args, flags, session) {
    const { printer, host } = session;
    if (flags.filename.length === 0) throw new UsageError('give the new rules with -f FILE');
    const runner = new Runner('karmada', { warn: printer.warn });
    const proposed = await loadCustomizations([], flags, session);
    const [broken] = (await checkCustomizations(runner, proposed, RULES)).flatMap(failuresOf);
    if (broken) throw broken;

    const fleet = await session.karmada();
    const present = (await fleet.list(CUSTOMIZATIONS)).map((object) =>
      readStoredCustomization(object.metadata.name, object, printer.warn),
    );
    const all: Item[] = [];
    let [hasFailures, losesRule] = [false, false];
    for (const [{ target }] of groupBy(proposed, (each) => JSON.stringify(each.target)).values()) {
      const changes = ruleChanges(target, present, proposed);
      const { subjects, failures } = await readSubjects(
        fleet,
        target,
        session.globals.namespace,
        host.signal,
      );
      const isUnread = failures.length > 0 && subjects.length === 0;
      if (!isUnread) explainBaselines(target, changes, session);
      const items: Item[] = [];
      for (const subject of subjects) {
        await breathe(host.signal);
        const { namespace, name } = subject;
        items.push({
          workload: { ...target, namespace, name },
          changes: await effectsOn(runner, subject, changes),
        });
      }
      for (const failure of failures) printer.failure(failure);
      if (!flags.output && !isUnread)
        await printer.lines('stdout', impactLines(target, changes, items));
      all.push(...items);
      hasFailures ||= failures.length > 0;
      losesRule ||= changes.some(({ after }) => after.length === 0);
    }
    if (flags.output) printer.items(flags.output, all);
    if (hasFailures) return EXIT.failure;
    const differs = losesRule || all.some(({ changes }) => changes.length > 0);
    return flags.exitCode && differs ? EXIT.finding : EXIT.success;
  },
});
