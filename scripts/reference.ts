// Writes docs/commands.md from the commands' declarations. With --check, fails if it is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { GLOBAL_FLAGS } from '../src/cli/global-flags.ts';
import { commandHelp, flagsHelp } from '../src/cli/help.ts';
import { COMMANDS } from '../src/commands/index.ts';

const FILE = new URL('../docs/commands.md', import.meta.url);

const section = (title: string, text: string) =>
  `## ${title}\n\n\`\`\`text\n${text.trimEnd()}\n\`\`\`\n`;

const reference = [
  '# Command reference\n\n`npm run reference` writes this page.\n',
  ...COMMANDS.map((command) =>
    section(command.name, commandHelp(command).replace(/\nUse ".*\n$/, '')),
  ),
  section('Global flags', flagsHelp(GLOBAL_FLAGS)),
].join('\n');

if (!process.argv.includes('--check')) {
  writeFileSync(FILE, reference);
} else if (readFileSync(FILE, 'utf8') !== reference) {
  console.error('docs/commands.md is stale; run `npm run reference`');
  process.exitCode = 1;
}
