import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { RULES } from '../src/interpreter/rules.ts';
import { ROOT, run } from './support/run.js';

/** A page's `sh` blocks need no cluster. It may say in which folder to run them. */
function commandsIn(page) {
  const text = readFileSync(path.join(ROOT, 'docs', page), 'utf8');
  const [, folder = ''] = /commands on this page in\s+`([^`]+)`/.exec(text) ?? [];
  const blocks = Array.from(text.matchAll(/```sh\n([^]*?)```/g), ([, block]) => block).join('');
  const lines = blocks.matchAll(/^kubectl karmada (.*)/gm);
  return Array.from(lines, ([, line]) => ({ line, cwd: path.join(ROOT, folder) }));
}

for (const page of readdirSync(path.join(ROOT, 'docs')).filter((name) => name.endsWith('.md'))) {
  for (const { line, cwd } of commandsIn(page)) {
    test(`${page}: ${line}`, async () => {
      const { code, stdout, stderr } = await run(line, { cwd });
      assert.equal(code, 0, stderr);
      assert.notEqual(stdout, '');
    });
  }
}

test('the manual shows a command for every operation', () => {
  const lines = commandsIn('interpret.md').map(({ line }) => line);
  for (const { operation } of RULES) {
    assert.ok(
      lines.some((line) => line.includes(`--operation ${operation} `)),
      operation,
    );
  }
});
