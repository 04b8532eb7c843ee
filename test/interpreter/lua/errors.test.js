import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails, customization, interpret, reflect } from '../../support/rules.js';

test("an error gives the file's line, and shows it", async () => {
  const { code, stdout, stderr } = await reflect('local a = 1\nreturn obj.status.ready');
  const expected =
    "error: c.yaml:10: attempt to index a nil value (field 'status')\n  10 | return obj.status.ready\n";
  assert.deepEqual([code, stdout, stderr], [1, '', expected]);
});

for (const style of ['>', '>-', '|+', '&anchor >']) {
  test(`finds the line in a ${style} block`, async () => {
    const body = 'local a = 1\n\n\nlocal b = 2\n  local c = 3\nlocal d = a + nil\nreturn {}';
    assertFails(await reflect(body, { style }), /c.yaml:14: /, /14 \| local d = a \+ nil/);
  });
}

test('finds the line in a quoted script, and in a file with CRLF', async () => {
  const quoted = customization(
    { statusReflection: '"function ReflectStatus()\\n local s = \\"\\u00e9\\"\n error(s)\n end"' },
    { style: '' },
  );
  assertFails(await reflect('', { files: { 'c.yaml': quoted } }), /c.yaml:9: é/);
  const crlf = customization({ statusReflection: 'x = 1\nx()' }).replaceAll('\n', '\r\n');
  assertFails(await reflect('', { files: { 'c.yaml': crlf } }), /c.yaml:9: attempt to call/);
});

test('keeps the line and the name through a tail call and a concatenation', async () => {
  assertFails(
    await reflect('local n\nreturn math.floor(n)'),
    /c.yaml:10: bad argument #1 to floor/,
  );
  assertFails(await reflect('return {"a" .. obj.nope}'), /concatenate a nil value \(obj.nope\)/);
});

test('a comment that folding joins to code is the hint', async () => {
  const result = await reflect('-- count them\nreturn {}', { style: '>' });
  assertFails(result, /hint: YAML folds line 9 into the next.*luaScript: \|/);
  const harmless = await reflect('local s = "--"\nerror(s)', { style: '>' });
  assert.doesNotMatch(harmless.stderr, /folds/);
});

const WRONG_RESULTS = [
  [
    'healthInterpretation',
    'InterpretHealth',
    '"yes"',
    /returned the string "yes", where Karmada needs true or false/,
  ],
  [
    'replicaResource',
    'GetReplicas',
    'nil',
    /returned nil, where Karmada needs the number of replicas/,
  ],
  [
    'replicaResource',
    'GetReplicas',
    '1, {resourceRequest = {cpu = "lots"}}',
    /"lots" at resourceRequest.cpu, where Karmada needs a quantity/,
  ],
  [
    'componentResource',
    'GetComponents',
    '{{replicas = 1.5}}',
    /1.5 at \[1\].replicas, where Karmada needs a whole/,
  ],
  ['replicaRevision', 'ReviseReplica', '{spec = 1}', /an object without a kind/],
  [
    'dependencyInterpretation',
    'GetDependencies',
    '{{apiVersion = "v1", kind = "Secret"}}',
    /dependency 1 has no name or labelSelector/,
  ],
  ['statusReflection', 'ReflectStatus', '{a = obj, b = obj}', /the same table at [ab] and at [ab]/],
  ['statusReflection', 'ReflectStatus', '{list = {1, nil, 3}}', /a list with gaps at list/],
  ['statusReflection', 'ReflectStatus', '{1, a = 2}', /both list items and named fields/],
  ['statusReflection', 'ReflectStatus', '{a = {b = 1 / 0}}', /Infinity at a.b/],
  ['statusReflection', 'ReflectStatus', '{f = print}', /a function at f/],
];

for (const [field, entry, value, message] of WRONG_RESULTS) {
  test(`${entry} cannot return ${value}`, async () => {
    const script = `function ${entry}(obj)\nif not obj then return end\nreturn ${value}\nend`;
    assertFails(await interpret(field, script), /c.yaml:10: /, message);
  });
}

test('a swallowed line is a warning even when the script still runs', async () => {
  const { code, stderr } = await reflect('local n = 1 -- at first\nn = 2\n\nreturn {n}', {
    style: '>',
  });
  assert.match(stderr, /^Warning: c.yaml: YAML folds line 9/);
  assert.equal(code, 0);
});

test('a status file with other fields gets a warning', async () => {
  const script = 'function AggregateStatus(obj) return obj end';
  for (const [text, warning] of [
    ['readyReplicas: 3', /s.yaml:1: .*no clusterName/],
    ['', /no items/],
  ]) {
    const options = { files: { 's.yaml': text }, flags: '--status-file s.yaml' };
    assert.match((await interpret('statusAggregation', script, options)).stderr, warning);
  }
});
