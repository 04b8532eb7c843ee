// Reads and runs the manual's examples. A block's language says what is asked of it:
//
// - sh: each `kubectl karmada` line needs no cluster, and succeeds.
// - console: each `$ ` line is followed by what it prints, on stdout and stderr together. It is
//   `kubectl karmada ...`, `cat FILE`, or `echo $?`, which must follow a command that fails.
//   A line of `...` stands for lines that are left out, and `Note:` lines may simply be left out.
//   `npm run outputs` writes the output.
// - text: nothing. It is for what needs a server.
//
// Commands run in the project's root, unless the page says "commands on this page in `FOLDER`".
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { ROOT, run } from './run.js';

const PROGRAM = 'kubectl karmada ';
const EXIT_CODE = 'echo $?';
const GAP = '...';

export const PAGES = globSync(['*.md', 'docs/**/*.md'], { cwd: ROOT }).sort();

export function readPage(page) {
  const text = readFileSync(path.join(ROOT, page), 'utf8');
  const [, folder = ''] = /commands on this page in\s+`([^`]+)`/.exec(text) ?? [];
  return { text, cwd: path.join(ROOT, folder) };
}

/** `source` is a block's text as it stands in the page, and `body` lacks a list item's margin. */
export function blocksIn(text, language) {
  const fenced = new RegExp(`^( *)\`\`\`${language}\n([^]*?)^\\1\`\`\`$`, 'gm');
  return Array.from(text.matchAll(fenced), ([source, margin, body]) => ({
    source,
    margin,
    body: body.replaceAll(new RegExp(`^${margin}`, 'gm'), ''),
  }));
}

/** What follows `kubectl karmada`, in a page's sh and console blocks. */
export function commandsIn(text, languages = ['sh', 'console']) {
  return languages
    .flatMap((language) => blocksIn(text, language))
    .flatMap(({ body }) => [...body.matchAll(/^(?:\$ )?kubectl karmada (.*)/gm)])
    .map(([, line]) => line);
}

function stepsOf(body) {
  const [before, ...steps] = body.split(/^\$ /m);
  if (before !== '') throw new Error(`a console block must begin with "$ ":\n${body}`);
  return steps.map((step) => {
    const [, command, shown] = /^((?:.*\\\n)*.*)\n([^]*)/.exec(step);
    return { command, shown };
  });
}

async function runPlugin(line, cwd) {
  const { code, stdout } = await run(line.replaceAll('\\\n', ' '), { cwd, mergesStreams: true });
  return { code, output: stdout };
}

function runStep(command, cwd, lastCode) {
  if (command === EXIT_CODE) return { code: 0, output: `${lastCode}\n` };
  if (command.startsWith(PROGRAM)) return runPlugin(command.slice(PROGRAM.length), cwd);
  const [, file] = /^cat (\S+)$/.exec(command) ?? [];
  if (file) return { code: 0, output: readFileSync(path.join(cwd, file), 'utf8') };
  throw new Error(`a console block cannot run "${command}"; make it a text block`);
}

function isExcerpt(shown, output) {
  const literal = (line) => line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const lines = shown.split('\n').slice(0, -1);
  const pattern = lines.map((line) => (line.trim() === GAP ? '(?:.*\n)+' : `${literal(line)}\n`));
  return lines.some((line) => line.trim() !== GAP) && RegExp(`^${pattern.join('')}$`).test(output);
}

function fits(shown, output) {
  return isExcerpt(shown, output) || isExcerpt(shown, output.replaceAll(/^Note: .*\n/gm, ''));
}

/** A console block's body as it should be. An excerpt that no longer fits becomes the whole output. */
export async function replay(body, cwd) {
  const steps = stepsOf(body);
  let replayed = '';
  let lastCode;
  for (const [index, { command, shown }] of steps.entries()) {
    const { code, output } = await runStep(command, cwd, lastCode);
    if (code !== 0 && steps[index + 1]?.command !== EXIT_CODE) {
      throw new Error(`"${command}" exits ${code}, and no "$ ${EXIT_CODE}" follows:\n${output}`);
    }
    replayed += `$ ${command}\n${fits(shown, output) ? shown : output}`;
    lastCode = code;
  }
  return replayed;
}
