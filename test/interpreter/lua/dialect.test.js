import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails, reflect, statusOf } from '../../support/rules.js';

const VALUES = [
  ['"n" .. 9 / 3 .. 2^31', 'n32147483648'],
  ['tostring(2500000.25)', '2.50000025e+06'],
  ['tostring(3037000500 * 3037000500 * 4)', '3.6893488148001e+19'],
  ['tostring(5 % 0) .. 1 / 0', 'NaN+Inf'],
  ['#"abc" * 2^62 > 0', true],
  ['"017" + "0x10"', 31],
  ['{tonumber("2e2") or "no", tonumber("2.0e2"), tonumber("z", 36)}', ['no', 200, 35]],
  [
    'string.format("%5.1f|%-4d|%04x|%g|%s", 2.25, 7.9, 171, 1 / 8, nil)',
    '  2.2|7   |00ab|0.125|nil',
  ],
  ['string.format("%q %d%%", "a\\"b", -3)', '"a\\"b" -3%'],
  ['"\\x41\\65\\q"', 'x41Aq'],
  ['[==[\na]]b]==]', 'a]]b'],
  ['select("#", ("abc"):match("z"))', 0],
  ['("été"):upper() .. #"é"', 'ÉTÉ2'],
  ['("a\\0b\\255\\226\\130"):sub(2)', '\0b\ufffd\ufffd\ufffd'],
  ['{unpack({1, 2, 3}, 2)}', [2, 3]],
  ['{(unpack({1, 2}))}', [1]],
  ['#{[1] = "a", [4] = "d"}', 4],
  ['(function(...) return arg.n end)(1, nil, nil)', 3],
  ['os.date("!%F %X", os.time{year = 2030, month = 13, day = 2})', '2031-01-02 12:00:00'],
  [
    '{type(table.unpack), type(utf8), type(io), type(string.gsub)}',
    ['nil', 'nil', 'nil', 'function'],
  ],
  ['select(2, pcall(function() error("stop") end))', '<string>:2: stop'],
  ['require("kube").resourceAdd("1Gi", "512Mi", nil)', '1536Mi'],
  ['require("kube").getResourceQuantity("700m")', 0.7000000000000001],
];

for (const [expression, expected] of VALUES) {
  test(`Karmada's Lua: ${expression}`, async () => {
    assert.deepEqual(await statusOf(`return {value = ${expression}}`), { value: expected });
  });
}

test('pairs follows insertion order, also through computed keys', async () => {
  const body = `local t, keys = {z = 1, ["a" .. 1] = 2, "first", m = 3}, {}
    t.b = 4
    for key in pairs(t) do keys[#keys + 1] = key end
    return keys`;
  assert.deepEqual(await statusOf(body), [1, 'z', 'a1', 'm', 'b']);
});

test('assigning to several locals is no swap, as in Karmada', async () => {
  const body =
    'local a, b, t = 1, 2, {3, 4}\na, b = b, a\nt[1], t[2] = t[2], t[1]\nreturn {a, b, t}';
  assert.deepEqual(await statusOf(body), [2, 2, [4, 3]]);
});

test('calls nest 256 deep, and tail calls do not count', async () => {
  const nest = 'local function f(n) if n == 0 then return 0 end return 1 + f(n - 1) end';
  const loop = 'local function g(n) if n == 0 then return 0 end return g(n - 1) end';
  assert.deepEqual(await statusOf(`${nest} ${loop} return {f(254), g(5000)}`), [254, 0]);
  assertFails(await reflect(`${nest} return {f(255)}`), /stack overflow/, /256 deep/);
});

test('sorts a long list', async () => {
  const body = `local t = {}
    for i = 1, 50 do t[i] = i * 37 % 50 end
    table.sort(t, function(a, b) return a <= b end)
    return t`;
  assert.deepEqual(await statusOf(body), [...Array(50).keys()]);
});

test('the pod helpers follow the whole template', async () => {
  const object = `spec:
    serviceAccountName: default
    tolerations: [{key: spot, tolerationSeconds: 0}]
    overhead: {cpu: 10m}
    initContainers: [{resources: {limits: {memory: 1G}}}]
    containers:
    - {resources: {requests: {cpu: 0.1, memory: 1Mi}}, envFrom: [{secretRef: {name: keys}}]}
    - {resources: {limits: {cpu: 1, example.com/gpu: 2, unknown: 1}}}
    volumes: [{persistentVolumeClaim: {claimName: data}}]`;
  const body = `local kube = require("kube")
    return {kube.accuratePodRequirements(obj), kube.getPodDependencies(obj, nil)}`;
  const [requirements, dependencies] = await statusOf(body, { object });
  assert.deepEqual(requirements, {
    nodeClaim: { tolerations: [{ key: 'spot', tolerationSeconds: 0 }] },
    resourceRequest: { cpu: '1110m', memory: '1000000000', 'example.com/gpu': '2' },
  });
  const names = dependencies.map(({ kind, namespace, name }) => `${kind} ${namespace}/${name}`);
  assert.deepEqual(names, ['Secret default/keys', 'PersistentVolumeClaim default/data']);
  const mistyped = { object: 'spec: {containers: [{ports: [{containerPort: http}]}]}' };
  assertFails(
    await reflect(body, mistyped),
    /"http" at spec.containers\[1\].ports\[1\].containerPort/,
  );
});

const NEWER = [
  ['7 // 2', /does not have the \/\/ operator/, /math.floor\(a \/ b\)/, 3],
  ['6 & 3', /does not have bitwise operators/, /use arithmetic/, 2],
  ['(("a-b"):gsub("-", "+"))', /string.gsub is disabled/, /string.find/, 'a+b'],
  ['table.unpack({5})', /does not have table.unpack/, /write unpack\(t\)/, 5],
  ['utf8.len("é")', /does not have utf8/, /string library/, 1],
];

for (const [expression, message, hint, plain] of NEWER) {
  test(`${expression} needs --lua 5.4`, async () => {
    const body = `return {${expression}}`;
    assertFails(await reflect(body), /c.yaml:9: /, message, hint);
    assert.deepEqual(await statusOf(body, { flags: '--lua 5.4' }), [plain]);
  });
}
