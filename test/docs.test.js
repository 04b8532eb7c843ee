// Holds the manual's examples to what the program does. support/manual.js has the convention.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { parseCommandLine } from '../src/cli/parse.ts';
import { COMMANDS } from '../src/commands/index.ts';
import { RULES } from '../src/interpreter/rules.ts';
import { blocksIn, commandsIn, PAGES, readPage, replay } from './support/manual.js';
import { ROOT, run } from './support/run.js';

for (const page of PAGES) {
  const { text, cwd } = readPage(page);
  for (const line of commandsIn(text, ['sh'])) {
    test(`${page}: ${line}`, async () => {
      const { code, stdout, stderr } = await run(line, { cwd });
      assert.equal(code, 0, stderr);
      assert.notEqual(stdout, '');
    });
  }
  for (const { body } of blocksIn(text, 'console')) {
    test(`${page} shows what \`npm run outputs\` would: ${body.split('\n')[0]}`, async () => {
      assert.equal(body, await replay(body, cwd));
    });
  }
}

test('output that differs is noticed, in an excerpt too', async () => {
  const command = '$ kubectl karmada status -n shop --snapshot examples/plan/fleet.yaml\n';
  const whole = await replay(command, ROOT);
  const excerpt = `${command}${whole.split('\n')[1]}\n...\n`;
  assert.equal(await replay(excerpt, ROOT), excerpt);
  for (const wrong of [
    whole.replace('6/6', '5/6'),
    excerpt.replace('STATE', 'PHASE'),
    excerpt.replace('...\n', ''),
    `${command}...\n`,
  ]) {
    assert.notEqual(wrong, whole);
    assert.equal(await replay(wrong, ROOT), whole);
  }
});

test('a command that fails must show its exit code', async () => {
  const command = '$ kubectl karmada version now\n';
  await assert.rejects(replay(command, ROOT), /exits 1/);
  assert.match(await replay(`${command}$ echo $?\n`, ROOT), /\nerror: [^]*\n\$ echo \$\?\n1\n$/);
});

test("the runbooks' commands, which need a server, are understood", () => {
  const runbooks = PAGES.filter((page) => page.startsWith('docs/runbooks/'));
  const lines = runbooks.flatMap((page) => commandsIn(readPage(page).text, ['text']));
  assert.notEqual(lines.length, 0);
  for (const line of lines) assert.ok(parseCommandLine(line.split(' '), COMMANDS).command, line);
});

/** As GitHub names them. */
function anchorsIn(text) {
  return Array.from(text.matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function isBroken(link, page) {
  const [file, anchor] = link.split('#');
  const target = file ? path.join(path.dirname(page), file) : page;
  if (!existsSync(path.join(ROOT, target))) return true;
  return anchor !== undefined && !anchorsIn(readPage(target).text).includes(anchor);
}

test('every link leads to a file, and to a heading that it has', () => {
  const broken = PAGES.flatMap((page) =>
    Array.from(readPage(page).text.matchAll(/\]\((?!https?:)(\S+?)\)/g), ([, link]) => link)
      .filter((link) => isBroken(link, page))
      .map((link) => `${page}: ${link}`),
  );
  assert.deepEqual(broken, []);
});

test('the README leads to every page', () => {
  const { text } = readPage('README.md');
  const unlisted = PAGES.filter((page) => page !== 'README.md' && !text.includes(`](${page})`));
  assert.deepEqual(unlisted, []);
});

test('the manual shows a command for every operation', () => {
  const lines = commandsIn(readPage('docs/interpret.md').text);
  for (const { operation } of RULES) {
    assert.ok(
      lines.some((line) => line.includes(`--operation ${operation} `)),
      operation,
    );
  }
});
