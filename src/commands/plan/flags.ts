// The flags that describe a change, which `plan` and `render` share.
import { flag, type Values } from '../../cli/flags.ts';
import { MODEL_FLAGS } from '../shared/model-flags.ts';

const FILE = { placeholder: 'FILE', completes: 'files' } as const;

export const CHANGE_FLAGS = {
  filename: flag.list({
    ...FILE,
    short: 'f',
    describe: 'File, directory, glob, URL or - with the manifests to apply. Repeatable.',
  }),
  delete: flag.list({ ...FILE, describe: 'The same, with the objects to delete.' }),
  recursive: flag.boolean({ short: 'R', describe: 'Search the directories recursively.' }),
  validate: flag.withDefault(
    'strict',
    flag.choice(
      {
        describe:
          'Whether an unknown field of a policy, or of any metadata, is an error or is dropped.',
      },
      ['strict', 'warn'],
    ),
  ),
  showSecrets: flag.boolean({ describe: "Print Secrets' values." }),
  ...MODEL_FLAGS,
};

export type ChangeFlags = Values<typeof CHANGE_FLAGS>;
