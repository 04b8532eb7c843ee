import { catchFailure, Failure, Interrupted, UsageError } from '../../base/errors.ts';
import { defineCommand, EXIT } from '../../cli/command.ts';
import type { Session } from '../../cli/session.ts';
import { findSuites, type SuiteFiles } from '../../interpreter/testing/suites.ts';
import { watchSuites } from '../../interpreter/testing/watch.ts';
import { TEST_FLAGS, type TestFlags } from './test-flags.ts';
import { testOnce } from './test-run.ts';

async function testOnEachChange(
  find: () => Promise<SuiteFiles[]>,
  flags: TestFlags,
  session: Session,
): Promise<number> {
  const { printer, host } = session;
  try {
    for await (const files of watchSuites(find, host)) {
      const outcome =
        files instanceof Failure ? files : await catchFailure(testOnce(files, flags, session));
      if (outcome instanceof Failure) printer.failure(outcome);
      printer.text('stderr', 'Waiting for changes.\n\n');
    }
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  }
  return EXIT.success;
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
  flags: TEST_FLAGS,
  maxArgs: Infinity,
  completes: 'files',

  async run(paths, flags, session) {
    if (flags.watch && flags.update) throw new UsageError('--update cannot go with --watch');
    const find = () => findSuites(paths.length > 0 ? paths : ['.'], flags.cases, session.host);
    if (flags.watch) return testOnEachChange(find, flags, session);
    return testOnce(await find(), flags, session);
  },
});
