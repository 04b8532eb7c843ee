import { UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { exitCodeFlag, outputFlag } from '../../cli/common-flags.ts';
import { checkCustomizations, failuresOf } from '../../interpreter/check.ts';
import {
  changesAnything,
  isUnreadable,
  measureImpact,
  type KindImpact,
} from '../../interpreter/impact/measure.ts';
import { RULES } from '../../interpreter/rules.ts';
import { Runner } from '../../interpreter/runner.ts';
import { baselineNotices, impactItems, impactLines } from '../../views/rules-diff.ts';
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
    const { printer, globals, host } = session;
    if (flags.filename.length === 0) throw new UsageError('give the new rules with -f FILE');
    const runner = new Runner('karmada', { warn: printer.warn });
    const proposed = await loadCustomizations([], flags, session);
    const [broken] = (await checkCustomizations(runner, proposed, RULES)).flatMap(failuresOf);
    if (broken) throw broken;

    const fleet = await session.karmada();
    const options = { runner, fleet, namespace: globals.namespace, host };
    const impacts: KindImpact[] = [];
    for await (const impact of measureImpact(proposed, options)) {
      impacts.push(impact);
      const isShown = !isUnreadable(impact);
      const notices = isShown ? baselineNotices(impact) : [];
      for (const { level, message } of notices) printer[level](message);
      for (const failure of impact.failures) printer.failure(failure);
      if (isShown && !flags.output) await printer.lines('stdout', impactLines(impact));
    }
    if (flags.output) printer.items(flags.output, impacts.flatMap(impactItems));
    if (impacts.some(({ failures }) => failures.length > 0)) return EXIT.failure;
    return flags.exitCode && impacts.some(changesAnything) ? EXIT.finding : EXIT.success;
  },
});
