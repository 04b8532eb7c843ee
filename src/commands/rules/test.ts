import { catchFailure, Failure, Interrupted, messageOf, UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import { flag, type Values } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import { findSuites, type SuiteFiles } from '../../interpreter/testing/suites.ts';
import { testOnce } from './test-run.ts';

// Polling sees what file events miss: editors that replace a file, and mounted volumes.
const WATCH_PERIOD = 500;

function toPattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new Failure(messageOf(error));
  }
}

function toPercent(text: string): number {
  const percent = /^\d+(\.\d+)?%?$/.test(text) ? Number.parseFloat(text) : NaN;
  if (percent <= 100) return percent;
  throw new Failure(`"${text}" is not a percentage from 0 to 100`);
}

const FLAGS = {
  cases: flag.repeated({
    placeholder: 'PATH',
    completes: 'files',
    describe: 'The cases, if they are not in testdata/. Repeatable.',
  }),
  run: flag.custom(
    { placeholder: 'REGEX', describe: 'Run only the cases whose names match.' },
    toPattern,
  ),
  watch: flag.boolean({ short: 'w', describe: 'Run again whenever a file changes, until Ctrl-C.' }),
  update: flag.boolean({ describe: "Rewrite each case's output to what its rule gives." }),
  coverage: flag.boolean({ describe: 'Show the lines of each rule that no case runs.' }),
  coverageFile: flag.string({
    placeholder: 'FILE',
    completes: 'files',
    describe: 'Write the coverage there, as lcov.',
  }),
  minCoverage: flag.custom(
    { placeholder: 'PERCENT', describe: 'Fail if fewer of all lines are run.' },
    toPercent,
  ),
  output: flag.choice({ short: 'o', describe: 'Print the results for scripts, or for CI.' }, [
    'json',
    'yaml',
    'junit',
  ]),
};

export type TestFlags = Values<typeof FLAGS>;

async function watch(
  find: () => Promise<SuiteFiles[]>,
  flags: TestFlags,
  session: Session,
): Promise<never> {
  const { printer, host } = session;
  for (let last: string | undefined; ; await host.clock.sleep(WATCH_PERIOD, host.signal)) {
    const files = await catchFailure(find());
    const contents =
      files instanceof Failure
        ? files.message
        : files
            .flatMap(({ rules, cases }) => [...rules, ...cases])
            .map(({ name, text }) => name + text)
            .join('\0');
    if (contents === last) continue;
    last = contents;
    const outcome =
      files instanceof Failure ? files : await catchFailure(testOnce(files, flags, session));
    if (outcome instanceof Failure) printer.failure(outcome);
    printer.text('stderr', 'Waiting for changes.\n\n');
  }
}

export const test = defineCommand({
  name: 'rules test',
  summary: 'Run test cases against Lua rules, with coverage',
  description: `Run the cases in the testdata/ folder beside each customization, in Karmada's own format.
    Folders are searched recursively, and the default is the current one.`,
  usage: ['[PATH...] [options]'],
  examples: [
    { about: 'Run a suite', line: 'rules test examples/rules' },
    { about: 'In CI', line: 'rules test examples/rules --min-coverage 90 -o junit' },
  ],
  flags: FLAGS,
  maxArgs: Infinity,
  completes: 'files',

  async run(paths, flags, session) {
    if (flags.watch && flags.update) throw new UsageError('--update cannot go with --watch');
    const find = () => findSuites(paths.length > 0 ? paths : ['.'], flags.cases, session.host);
    if (!flags.watch) return testOnce(await find(), flags, session);
    return watch(find, flags, session).catch((error: unknown) => {
      if (error instanceof Interrupted) return EXIT.success;
      throw error;
    });
  },
});
