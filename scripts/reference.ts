// Writes docs/commands.md from the commands' declarations. With --check, fails if it is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { groupBy } from '../src/base/collections.ts';
import type { Command } from '../src/cli/command.ts';
import { GLOBAL_FLAGS } from '../src/cli/global-flags.ts';
import { commandHelp, flagsHelp } from '../src/cli/help.ts';
import { COMMANDS } from '../src/commands/index.ts';

const FILE = new URL('../docs/commands.md', import.meta.url);

const INTRODUCTION = `# Command reference

Look up any command's flags and examples here, or with \`kubectl karmada COMMAND --help\`. \`npm run reference\` writes this page.
`;

const block = (text: string) => `\`\`\`text\n${text.trimEnd()}\n\`\`\`\n`;
const link = ({ name }: Command) => `[\`${name}\`](#${name.replace(' ', '-')})`;

const contents = [...groupBy(COMMANDS, ({ job }) => job)].map(
  ([job, commands]) => `- ${job}: ${commands.map(link).join(', ')}\n`,
);

function section(command: Command): string {
  const withoutFooter = commandHelp(command).replace(/\nUse ".*\n$/, '');
  return `## ${command.name}\n\n${block(withoutFooter)}`;
}

const reference = [
  INTRODUCTION,
  `${contents.join('')}- [Global flags](#global-flags)\n`,
  ...COMMANDS.map(section),
  `## Global flags\n\n${block(flagsHelp(GLOBAL_FLAGS))}`,
].join('\n');

if (!process.argv.includes('--check')) {
  writeFileSync(FILE, reference);
} else if (readFileSync(FILE, 'utf8') !== reference) {
  console.error('docs/commands.md is stale; run `npm run reference`');
  process.exitCode = 1;
}
