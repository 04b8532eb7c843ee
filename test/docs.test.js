// Holds the manual's examples to what the program does. support/manual.js has the convention.
import assert from 'node:assert/strict';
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
