import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails, customization, reflect, statusOf } from '../../support/rules.js';
import { run } from '../../support/run.js';

const PLAIN = { flags: '--lua 5.4' };

for (const flags of ['--lua karmada', '--lua 5.4']) {
  test(`${flags} has no way out`, async () => {
    const names = 'io debug os.execute os.getenv os.exit os.remove host import package.path';
    const body = `return {${names
      .split(' ')
      .map((name) => `type(${name})`)
      .join(', ')}}`;
    assert.deepEqual(new Set(await statusOf(body, { flags })), new Set(['nil']));
    assertFails(await reflect('require("io")', { flags }), /module io not found/);
  });

  test(`${flags} stops a loop that pcall shields, and names its line`, async () => {
    const body = 'local n = 0\nwhile true do pcall(function() while true do end end) end';
    assertFails(
      await reflect(body, { flags }),
      /c.yaml:10: the script ran for more than one second/,
    );
  });

  test(`${flags} stops a script that hoards memory`, async () => {
    const body = 'local s = "x"\nwhile true do s = s .. s end';
    assertFails(await reflect(body, { flags }), /over 256 MiB of memory|more than one second/);
  });
}

test('stops a pattern that backtracks for ever', async () => {
  const body = `return {string.find("${'a'.repeat(60)}", "${'a*'.repeat(30)}b")}`;
  assertFails(await reflect(body), /c.yaml:9: the script ran for more than one second/);
});

test('plain Lua cannot hang in a finalizer, or load bytecode', async () => {
  const finalizer = 'keep = setmetatable({}, {__gc = function() while true do end end})';
  assertFails(
    await reflect(`${finalizer} keep = nil while true do keep2 = {} end`, PLAIN),
    /more than one second/,
  );
  assert.deepEqual(await statusOf(`${finalizer} return {1}`, PLAIN), [1]);
  const [problem, io] = await statusOf(
    'return {select(2, load("\\27Lua")), load("return type(io)")()}',
    PLAIN,
  );
  assert.match(problem, /binary chunk/);
  assert.equal(io, 'nil');
});

test('refuses a result that is too large or too deep', async () => {
  const large = 'local s, t = ("x"):rep(1 << 20), {} for i = 1, 99 do t[i] = s end return t';
  assertFails(await reflect(large, PLAIN), /returned over 32 MiB of data/);
  const deep = 'local t = {1} for i = 1, 600 do t = {t} end return t';
  assertFails(await reflect(deep), /nested more than 500 levels/);
});

test('a script that was stopped, or that set globals, does not affect the next', async () => {
  const rules = {
    retention: 'leaked = true while true do end',
    replicaResource: 'leaked = true string.len = nil function GetReplicas() end',
    healthInterpretation: 'assert(not leaked and string.len) function InterpretHealth() end',
  };
  const files = { 'c.yaml': customization(rules) };
  const { stdout } = await run('interpret -f c.yaml --check', { files });
  assert.match(stdout, /Retain: +ERROR[^]*InterpretReplica: +PASS[^]*InterpretHealth: +PASS/);
});
