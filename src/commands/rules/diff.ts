import { UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { exitCodeFlag, outputFlag } from '../../cli/common-flags.ts';
import { checkCustomizations, failuresOf } from '../../interpreter/check.ts';
import { changesAnything } from '../../interpreter/impact/measure.ts';
import { RULES } from '../../interpreter/rules.ts';
import { Runner } from '../../interpreter/runner.ts';
import { impactItems } from '../../views/rules-diff.ts';
import { showImpact } from '../interpret/impact.ts';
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
    const { printer, globals } = session;
    if (flags.filename.length === 0) throw new UsageError('give the new rules with -f FILE');
    const runner = new Runner('karmada', { warn: printer.warn });
    const proposed = await loadCustomizations([], flags, session);
    const [broken] = (await checkCustomizations(runner, proposed, RULES)).flatMap(failuresOf);
    if (broken) throw broken;

    const channel = flags.output ? undefined : 'stdout';
    const showing = { runner, namespace: globals.namespace, channel } as const;
    const impacts = await showImpact(proposed, showing, session);
    if (flags.output) printer.items(flags.output, impacts.flatMap(impactItems));
    if (impacts.some(({ failures }) => failures.length > 0)) return EXIT.failure;
    return flags.exitCode && impacts.some(changesAnything) ? EXIT.finding : EXIT.success;
  },
});
