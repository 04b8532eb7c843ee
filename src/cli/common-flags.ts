// Flags that several commands declare.
import { Failure } from '../base/errors.ts';
import { flag } from './flags.ts';

export type DryRun = 'none' | 'client' | 'server';

const DRY_RUN_MODES = new Map<string, DryRun>([
  ['none', 'none'],
  ['client', 'client'],
  ['server', 'server'],
  ['false', 'none'],
  ['true', 'client'],
]);

function toDryRun(value: string): DryRun {
  const mode = DRY_RUN_MODES.get(value);
  if (mode === undefined) throw new Failure(`"${value}" is not one of none, client, server`);
  return mode;
}

export const outputFlag = flag.choice(
  { short: 'o', describe: 'Print {"items": [...]} for scripts.' },
  ['json', 'yaml'],
);

export const yesFlag = flag.boolean({ short: 'y', describe: 'Do not ask for confirmation.' });

export const dryRunFlag = flag.withDefault(
  'none',
  flag.custom(
    {
      bare: 'client',
      placeholder: 'none|client|server',
      choices: ['none', 'client', 'server'],
      describe:
        'Print the plan and change nothing. With "server", the server checks a rebalance\'s writes too.',
    },
    toDryRun,
  ),
);

export const snapshotFlag = flag.repeated({
  placeholder: 'FILE|DIR',
  completes: 'files',
  describe: 'Read the fleet from files, and neither reach nor change a server. Repeatable.',
});

export const allNamespacesFlag = flag.boolean({ short: 'A', describe: 'Look in every namespace.' });

export const exitCodeFlag = (finding: string) =>
  flag.boolean({ describe: `Exit 2 if ${finding}.` });
