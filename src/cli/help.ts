// Writes help, in kubectl's layout, from the commands' declarations.
import { groupBy } from '../base/collections.ts';
import { wrapText } from '../terminal/text-width.ts';
import type { Command } from './command.ts';
import { dashed, type Flag, type Flags } from './flags.ts';

export const PROGRAM = 'kubectl karmada';

const WIDTH = 80;
const FOOTER = `Use "${PROGRAM} options" for a list of global command-line options.\n`;

/** Refills each paragraph. */
function wrap(text: string, margin = ''): string {
  const fill = (paragraph: string) =>
    wrapText(paragraph.trim().replace(/\s+/g, ' '), WIDTH - margin.length)
      .map((row) => `${margin}${row}\n`)
      .join('');
  const paragraphs = text.trim().split(/\n\s*\n/);
  return paragraphs.map(fill).join('\n');
}

function flagSynopsis(key: string, flag: Flag<unknown>): string {
  const longNames = [dashed(key), ...(flag.aliases ?? [])].map((name) => `--${name}`);
  const names = [...(flag.short ? [`-${flag.short}`] : []), ...longNames].join(', ');
  if (flag.placeholder === undefined) return names;
  return flag.bare === undefined
    ? `${names} ${flag.placeholder}`
    : `${names}[=${flag.placeholder}]`;
}

function flagDescription({ describe, fallback, variable }: Flag<unknown>): string {
  const shown = variable ? `$${variable}` : fallback;
  return shown === undefined || shown === 'false' ? describe : `${describe} Default: ${shown}.`;
}

export function flagsHelp(flags: Flags): string {
  return Object.entries(flags)
    .filter(([, flag]) => !flag.hidden)
    .map(
      ([key, flag]) =>
        `    ${flagSynopsis(key, flag)}:\n${wrap(flagDescription(flag), ' '.repeat(8))}`,
    )
    .join('\n');
}

export function commandHelp({ name, description, examples, flags, usage }: Command): string {
  const shown = examples.map(({ about, line }) => `  # ${about}\n  ${PROGRAM} ${line}\n`);
  const forms = usage.map((form) => `  ${`${PROGRAM} ${name} ${form}`.trim()}\n`);
  const groups = groupBy(Object.entries(flags), ([, { group }]) => group);
  const options = [...groups].map(
    ([group, own]) =>
      `Options${group ? ` for ${group}` : ''}:\n${flagsHelp(Object.fromEntries(own))}`,
  );
  const sections = [
    wrap(description),
    `Examples:\n${shown.join('\n')}`,
    ...options,
    `Usage:\n${forms.join('')}`,
    FOOTER,
  ];
  return sections.filter(Boolean).join('\n');
}

/** The summaries line up across the jobs, as kubectl's do. */
function listsByJob(commands: readonly Command[]): string[] {
  const width = Math.max(...commands.map(({ name }) => name.length));
  const row = ({ name, summary }: Command) => `  ${name.padEnd(width)}   ${summary}\n`;
  const jobs = groupBy(commands, ({ job }) => job);
  return [...jobs].map(([job, own]) => `${job}:\n${own.map(row).join('')}`);
}

export function overviewHelp(commands: readonly Command[]): string {
  return [
    `${PROGRAM} shows what Karmada will do, then does it safely.\n`,
    ...listsByJob(commands),
    `karmadactl's other commands, such as get and join, are passed to a karmadactl on PATH.\n`,
    `Usage:\n  ${PROGRAM} COMMAND [options]\n`,
    `Use "${PROGRAM} COMMAND --help" for more information about a command.\n${FOOTER}`,
  ].join('\n');
}
