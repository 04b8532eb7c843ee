import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails, customization } from '../support/rules.js';
import { run } from '../support/run.js';

const HEALTHY = 'function InterpretHealth() return true end';

const check = (text, flags = '', options = {}) =>
  run(`interpret -f c.yaml --check ${flags}`, { files: { 'c.yaml': text }, ...options });

test("a pipe gets karmadactl's table", async () => {
  const { code, stdout } = await check(customization({ healthInterpretation: HEALTHY }));
  const expected = `-----------------------------------
SOURCE: kiosk
TARGET: shop.example.com/v1 Kiosk${'   '}
RULERS:
    Retain:                         UNSET
    InterpretReplica:               UNSET
    InterpretComponent:             UNSET
    ReviseReplica:                  UNSET
    InterpretStatus:                UNSET
    AggregateStatus:                UNSET
    InterpretHealth:                PASS
    InterpretDependency:            UNSET
`;
  assert.deepEqual([code, stdout], [0, expected]);
});

test('--operation checks one rule alone', async () => {
  const text = customization({ retention: 'not lua', healthInterpretation: HEALTHY });
  assert.equal((await check(text)).code, 1);
  const { code, stdout } = await check(text, '--operation healthInterpretation');
  assert.match(stdout, /RULERS:\n +InterpretHealth: +PASS\n$/);
  assert.equal(code, 0);
});

for (const [script, message] of [
  ['x = 1', /c.yaml:8: the script defines no function InterpretHealth/],
  ['x = 1\nfunction interpretHealth() end', /c.yaml:9: .*\n.*\nhint: .*is interpretHealth the one/],
  ['local function InterpretHealth() end', /InterpretHealth is local/],
  ['function InterpretHealth()\nif x then\nend', /c.yaml:10: syntax error: 'end' expected/],
  ['require("json")\nfunction InterpretHealth() end', /c.yaml:8: module json not found/],
]) {
  test(`catches ${JSON.stringify(script)}`, async () => {
    const result = await check(customization({ healthInterpretation: script }));
    assert.match(result.stdout, /InterpretHealth: +ERROR: c.yaml:/);
    assertFails(result, message);
  });
}

test('two names cannot script one operation, unless it is InterpretDependency', async () => {
  const rules = {
    healthInterpretation: HEALTHY,
    dependencyInterpretation: 'function GetDependencies() end',
  };
  const pair = (other) => `${customization(rules)}---\n${customization(rules, other)}`;
  const result = await check(pair({ name: 'rival' }));
  assertFails(result, /"rival" \(c.yaml:21\) also scripts InterpretHealth/);
  assert.doesNotMatch(result.stdout, /InterpretDependency: +ERROR/);
  assert.equal((await check(pair({ name: 'kiosk' }))).code, 0);
  assert.equal((await check(pair({ name: 'rival', kind: 'Stall' }))).code, 0);
});

test('-o json has an item a customization', async () => {
  const { code, stdout } = await check(
    customization({ retention: '\nx = = 1' }),
    '--operation retain -o json',
  );
  const [{ rules, ...item }] = JSON.parse(stdout).items;
  const target = { apiVersion: 'shop.example.com/v1', kind: 'Kiosk' };
  assert.deepEqual(item, { name: 'kiosk', file: 'c.yaml', target, passed: false, warnings: [] });
  assert.deepEqual(
    [rules[0].status, rules[0].field, rules[0].line, code],
    ['ERROR', 'retention', 9, 1],
  );
});

test('a terminal gets both names of each rule, within its width', async () => {
  const text = customization({
    retention: `x = ${'1 + '.repeat(30)}// 2`,
    healthInterpretation: HEALTHY,
  });
  const { stdout } = await check(text, '', { terminal: { columns: 60 } });
  assert.match(stdout, /│ InterpretHealth +healthInterpretation +PASS +│/);
  assert.match(stdout, /✗ Retain\n +c.yaml:8: /);
  assert.match(stdout, /1 rule passed, 1 error/);
  assert.deepEqual(
    stdout.split('\n').filter((row) => row.length > 60),
    [],
  );
});

test('a name cannot drive the terminal or forge a line', async () => {
  const { stdout } = await check(customization({}, { name: '"a\\e[31m\\nSOURCE: b"' }));
  assert.match(stdout, /^SOURCE: a\\u001b\[31m SOURCE: b$/m);
});
