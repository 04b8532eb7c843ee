import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { replacing, scriptedEditor } from '../../support/editor.js';
import { assertFails, customization } from '../../support/rules.js';
import { eventually, run, start } from '../../support/run.js';

const HEALTH = '-- Mine.\nfunction InterpretHealth(obj)\n  return true\nend';
const RETAIN = 'function Retain(desired)\n  return desired\nend';
const fileOf = (rules) => `# Ours.\nkind: Other\n---\n${customization(rules)}`;
const ORIGINAL = fileOf({ healthInterpretation: HEALTH });

async function edit(scripts, flags = '') {
  const result = await run(`interpret -f c.yaml --edit ${flags}`, {
    files: { 'c.yaml': ORIGINAL },
    env: scriptedEditor(...scripts),
  });
  const kept = /kept in (.*)/.exec(result.stderr)?.[1];
  return {
    ...result,
    file: readFileSync(path.join(result.cwd, 'c.yaml'), 'utf8'),
    kept: kept && readFileSync(kept, 'utf8'),
  };
}

test('an edit goes back to the file, and nothing else changes', async () => {
  const { file, kept } = await edit(
    [`grep -q 'returns true or false' "$1" && ${replacing('return true', 'return false')}`],
    '--show-doc',
  );
  assert.equal(file, ORIGINAL.replace('return true', 'return false'));
  assert.equal(kept, undefined);
});

test("a comment beside a script's header or quotes is kept", async () => {
  const script = 'function InterpretHealth() return true end';
  const literal = customization({ healthInterpretation: script }, { style: '| # why' });
  const quoted = literal.replace(/\| # why\n.*/, `"${script}" # why`);
  for (const text of [literal.replace('|', '>'), quoted]) {
    const { cwd } = await run('interpret -f c.yaml --edit', {
      files: { 'c.yaml': text },
      env: scriptedEditor(replacing('true', 'false')),
    });
    assert.equal(readFileSync(path.join(cwd, 'c.yaml'), 'utf8'), literal.replace('true', 'false'));
  }
});

test('scripts that are left alone are not written, whatever their comments and line ends', async () => {
  const annotated = customization({ retention: `---@alias Phase\n---| "Running"\n${RETAIN}` });
  const script = JSON.stringify(RETAIN.replaceAll('\n', '\r\n'));
  const fromWindows = customization({ retention: 'SCRIPT' }).replace(/\|\s+SCRIPT/, script);
  for (const text of [annotated, fromWindows]) {
    const { cwd, stderr } = await run('interpret -f c.yaml --edit', {
      files: { 'c.yaml': text },
      env: scriptedEditor('true'),
    });
    assert.match(stderr, /no changes made/);
    assert.equal(readFileSync(path.join(cwd, 'c.yaml'), 'utf8'), text);
  }
});

test('after a signal to stop, the edit is kept and not saved', async () => {
  const wait = 'touch opened; until [ -e closed ]; do sleep 0.05; done';
  const { context, interrupt, done } = start('interpret -f c.yaml --edit', {
    files: { 'c.yaml': ORIGINAL },
    env: scriptedEditor(`${replacing('return true', 'return false')}; ${wait}`),
  });
  const at = (name) => path.join(context.cwd, name);
  await eventually(() => existsSync(at('opened')));
  interrupt();
  writeFileSync(at('closed'), '');
  const { code, stderr } = await done;
  assert.equal(readFileSync(at('c.yaml'), 'utf8'), ORIGINAL);
  assert.match(readFileSync(/kept in (.*)/.exec(stderr)[1], 'utf8'), /return false/);
  assert.equal(code, 130);
});

test('a rule can be added', async () => {
  const { file } = await edit([`echo '${RETAIN}' >> "$1"`], '--operation Retain');
  assert.equal(file, fileOf({ healthInterpretation: HEALTH, retention: RETAIN }));
});

test('a broken script reopens with its error', async () => {
  const { code, file } = await edit([
    replacing('return true', 'return 1 != 2'),
    `grep -q '^---@@ .*does not have the != operator' "$1" && ${replacing('1 != 2', '1 ~= 2')}`,
  ]);
  assert.match(file, /return 1 ~= 2/);
  assert.equal(code, 0);
});

test("someone else's change to another part is kept", async () => {
  const { file } = await edit([
    `${replacing('return true', 'return false')}; ${replacing('Ours', 'Theirs', 'c.yaml')}`,
  ]);
  assert.match(file, /Theirs[^]*return false/);
});

for (const [name, script, message] of [
  ['giving up', replacing('return true', 'return mine +'), /syntax error/],
  [
    'a crash of the editor',
    `${replacing('return true', 'return mine')}; kill -9 $$`,
    /the editor .* ended with/,
  ],
  [
    'a conflict',
    `${replacing('return true', 'return mine')}; ${replacing('return true', 'return 2 > 1', 'c.yaml')}`,
    /someone else has changed InterpretHealth/,
  ],
]) {
  test(`an edit survives ${name}`, async () => {
    const result = await edit([script]);
    assertFails(result, message);
    assert.match(result.kept, /return mine/);
    assert.doesNotMatch(result.file, /mine/);
  });
}

test('an untouched or emptied file changes nothing', async () => {
  for (const script of ['true', ': > "$1"']) {
    const { stderr, file } = await edit([script]);
    assert.deepEqual([stderr, file], ['Edit cancelled, no changes made.\n', ORIGINAL]);
  }
});
