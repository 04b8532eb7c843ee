import { Failure, messageOf } from '../../base/errors.ts';
import { flag, type Values } from '../../cli/flags.ts';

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

export const TEST_FLAGS = {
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

export type TestFlags = Values<typeof TEST_FLAGS>;
