import { defineCommand, EXIT } from '../cli/command.ts';
import { GLOBAL_FLAGS } from '../cli/global-flags.ts';
import { flagsHelp } from '../cli/help.ts';

export const options = defineCommand({
  name: 'options',
  summary: 'List the flags that every command takes',
  description: 'List the flags that every command takes.',
  usage: [''],
  examples: [{ about: 'List the global flags', line: 'options' }],
  flags: {},
  maxArgs: 0,

  async run(_args, _flags, { printer }) {
    const heading = 'The following options can be passed to any command:';
    printer.text('stdout', `${heading}\n\n${flagsHelp(GLOBAL_FLAGS)}`);
    return EXIT.success;
  },
});
