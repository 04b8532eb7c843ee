import assert from 'node:assert/strict';
import { test } from 'node:test';
import { crd } from '../../support/crds.js';
import { assertFails, customization } from '../../support/rules.js';
import { run } from '../../support/run.js';

const check = (text, flags = '', files = {}) =>
  run(`interpret -f c.yaml --check --strict ${flags}`, { files: { 'c.yaml': text, ...files } });
const aggregating = (body) =>
  customization({ statusAggregation: `function AggregateStatus(obj, items)\n${body}\nend` });
const forDeployments = (rules) =>
  customization(rules, { kind: 'Deployment' }).replace('shop.example.com', 'apps');
const UNGUARDED = { healthInterpretation: 'function InterpretHealth(o) return o.status.ok end' };

for (const [body, warning] of [
  ['return obj.status', /c.yaml:9: AggregateStatus returns a table without a kind/],
  ['return { ready = 1 }', /needs the whole object/],
  ['local status = {} status.ready = 1 return status', /needs the whole object/],
  ['if items then return items[1].status or {} end return obj', /needs the whole object/],
  [
    'local all = {} for _, item in ipairs(items) do for k, v in pairs(item.status or {}) do all[k] = v end end return all',
    /needs the whole object/,
  ],
  [
    'local sums = {} for _, name in ipairs({ "a", "b" }) do sums[name] = 0 end return sums',
    /needs the whole object/,
  ],
  [
    'local all = {} for i, item in ipairs(items) do all[item.clusterName] = i end return all',
    /needs the whole object/,
  ],
  ['local status = {} print(status) return status', /needs the whole object/],
  [
    'items = items or {} for _, item in ipairs(items) do print(item.status.a) end return obj',
    /has not reported/,
  ],
  ['if not items then items = {} end print(items[1].status.a) return obj', /has not reported/],
  [
    'for _, item in ipairs(items) do table.insert({}, item) print(item.status.a) end return obj',
    /has not reported/,
  ],
  [
    'for _, item in ipairs(items) do if not item.status then break end end print(items[1].status.a) return obj',
    /has not reported/,
  ],
  ['obj.status.ready = 1 return obj', /obj.status is nil, and a new object has no status/],
  ['for _, item in ipairs(items or {}) do print(item.status.a) end return obj', /has not reported/],
  ['for i = 1, #items do print(items[i].status.a) end return obj', /items\[i\].status is nil/],
]) {
  test(`lint warns of an aggregation: ${body}`, async () => {
    assertFails(await check(aggregating(body)), warning);
  });
}

for (const body of [
  'local at for i, item in ipairs(items) do if item.status then at = i end end if at then print(items[at].status.a) end return obj',
  'for i = 1, #items do local it = items[i] if it.status then print(items[i].status.a) end end for _, it in ipairs(items) do end return obj',
  'for i = 1, #items do if not items[i].status then return obj end end print(items[1].status.a) return obj',
  'for _, item in ipairs(items) do item.status = item.status or {} end for _, item in ipairs(items) do print(item.status.a) end return obj',
  'local last for _, item in ipairs(items) do if item.status then last = item end end if last then print(last.status.a) end return obj',
  'local s = obj.status if s == nil then s = {} obj.status = s end obj.status.a = 1 return obj',
  'local function prepare() obj.status = obj.status or {} end prepare() obj.status.a = 1 return obj',
  'return { apiVersion = obj.apiVersion, kind = obj.kind, status = {} }',
  'local copy = {} for key, value in pairs(obj) do copy[key] = value end return copy',
  'for i, item in ipairs(items) do if items[i].status then print(item.status.a) end end return obj',
  'local copy = {} for _, key in ipairs({ "apiVersion", "kind" }) do copy[key] = obj[key] end return copy',
  'local function part() return {} end obj.status = part() obj.status.a = 1 return obj',
  'for _, item in ipairs(items) do if not item.status then goto next end print(item.status.a) ::next:: end return obj',
]) {
  test(`lint accepts an aggregation: ${body}`, async () => {
    const { code, stderr } = await check(aggregating(body));
    assert.deepEqual([stderr, code], ['', 0]);
  });
}

test('an object may be copied by keys that are listed outside the function', async () => {
  const statusAggregation = `local KEYS = { "apiVersion", "kind" }
function AggregateStatus(obj) local copy = {} for _, key in ipairs(KEYS) do copy[key] = obj[key] end return copy end`;
  const { code, stderr } = await check(customization({ statusAggregation }));
  assert.deepEqual([stderr, code], ['', 0]);
});

test('GetComponents may return nothing', async () => {
  const componentResource = 'function GetComponents(o) if o.spec then return nil end end';
  const { code, stderr } = await check(customization({ componentResource }));
  assert.deepEqual([stderr, code], ['', 0]);
});

test('a status that the server always gives needs no guard', async () => {
  assert.equal((await check(forDeployments(UNGUARDED))).code, 0);
  const kiosks = crd('shop.example.com/v1', 'Kiosk', 'Namespaced');
  kiosks.spec.versions[0].schema.openAPIV3Schema = { properties: { status: { default: {} } } };
  const result = await check(customization(UNGUARDED), '--crd crd.json', { 'crd.json': kiosks });
  assert.equal(result.code, 0);
});

test("Retain's desired object never has a status", async () => {
  const retention = 'function Retain(d, o) d.status.a = o.status.a return d end';
  const result = await check(forDeployments({ retention }));
  assertFails(result, /d.status is nil, and the desired object has no status/);
  assert.doesNotMatch(result.stderr, /o.status is nil/);
});

test('a rule under a field that Karmada lacks is told where it belongs, once', async () => {
  const text = customization({ health: 'function InterpretHealth() return true end' });
  const result = await check(text, '-o json');
  assertFails(result, /c.yaml:6: .*"health"; InterpretHealth goes in .*\.healthInterpretation/);
  assert.equal(result.stderr.match(/ignores the field/g).length, 1);
  const [{ passed, warnings }] = JSON.parse(result.stdout).items;
  assert.deepEqual([passed, warnings[0].check, warnings[0].line], [false, 'ignored', 6]);
});

test('rules that have slipped out of spec are ignored too', async () => {
  const text = `${aggregating('return obj')}customizations: {}\nretention: {}\nx-anchors: {}\n`;
  const result = await check(text);
  assertFails(result, /c.yaml:12: .*"customizations"; it goes in spec\n/);
  assert.match(result.stderr, /"retention"; it goes in spec.customizations/);
  assert.doesNotMatch(result.stderr, /x-anchors/);
});

test("replacing one of Karmada's rules is noted, and is no warning", async () => {
  const { code, stdout, stderr } = await check(forDeployments(UNGUARDED), '-o json');
  assert.match(
    stderr,
    /^Note: .*replace Karmada's built-in InterpretHealth for every apps\/v1 Dep/,
  );
  const replacing = JSON.parse(stdout).items[0].rules.filter(({ replaces }) => replaces);
  assert.deepEqual(
    replacing.map(({ operation }) => operation),
    ['InterpretHealth'],
  );
  assert.equal(code, 0);
});

const PLAIN = aggregating('return obj');
for (const [place, text] of Object.entries({
  'around the file': `{{- if .Values.enabled }}\n${PLAIN}{{- end }}\n`,
  'in the name': PLAIN.replace('metadata: {name: kiosk}', 'metadata:\n  name: {{ .Release.Name }}'),
  'among the labels': PLAIN.replace(
    '{name: kiosk}',
    '\n  labels:\n    {{- include "a" . }}\n  name: a',
  ),
  'in a script': aggregating('obj.spec.size = {{ .Values.size }} return obj'),
})) {
  test(`a Helm action ${place} gets that as its hint`, async () => {
    assertFails(await check(text), /Helm template/);
  });
}

test('a nested Lua table is not taken for Helm', async () => {
  const result = await check(aggregating('obj.a = {{ name = 1 }} return return'));
  assertFails(result, /syntax error/);
  assert.doesNotMatch(result.stderr, /Helm/);
});
