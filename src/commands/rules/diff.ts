import { yieldToEventLoop } from '../../base/clock.ts';
import { groupBy } from '../../base/collections.ts';
import { UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { exitCodeFlag, outputFlag } from '../../cli/common-flags.ts';
import type { Session } from '../../cli/session.ts';
import { checkCustomizations, failuresOf } from '../../interpreter/check.ts';
import {
  readStoredCustomization,
  type CustomizationTarget,
} from '../../interpreter/customization.ts';
import { effectsOn, ruleChanges, type RuleChange } from '../../interpreter/impact/impact.ts';
import { readSubjects } from '../../interpreter/impact/subjects.ts';
import { RULES } from '../../interpreter/rules.ts';
import { Runner } from '../../interpreter/runner.ts';
import { CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import { explainBaseline, impactLines, type Item } from '../../views/rules-diff.ts';
import { loadCustomizations } from '../interpret/inputs.ts';
import { FLAGS } from '../interpret/options.ts';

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
  completes: 'files',

  async run(_args, flags, session) {
    const { printer } = session;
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
    let hasFailures = false;
    let losesRule = false;
    for (const [{ target }] of groupBy(proposed, (each) => JSON.stringify(each.target)).values()) {
      const changes = ruleChanges(target, present, proposed);
      const { items, failures } = await measureImpact(runner, target, changes, session);
      const isUnread = failures.length > 0 && items.length === 0;
      for (const change of isUnread ? [] : changes) explainBaseline(target, change, printer);
      for (const failure of failures) printer.failure(failure);
      if (!flags.output && !isUnread) {
        await printer.lines('stdout', impactLines(target, changes, items));
      }
      for (const item of items) all.push(item);
      hasFailures ||= failures.length > 0;
      losesRule ||= changes.some(({ after }) => after.length === 0);
    }
    if (flags.output) printer.items(flags.output, all);
    if (hasFailures) return EXIT.failure;
    const differs = losesRule || all.some(({ changes }) => changes.length > 0);
    return flags.exitCode && differs ? EXIT.finding : EXIT.success;
  },
});

async function measureImpact(
  runner: Runner,
  target: CustomizationTarget,
  changes: RuleChange[],
  session: Session,
) {
  const { globals, host } = session;
  const fleet = await session.karmada();
  const { subjects, failures } = await readSubjects(fleet, target, globals.namespace, host.signal);
  const items: Item[] = [];
  for (const subject of subjects) {
    await yieldToEventLoop(host.signal);
    const workload = { ...target, namespace: subject.namespace, name: subject.name };
    items.push({ workload, changes: await effectsOn(runner, subject, changes) });
  }
  return { items, failures };
}
