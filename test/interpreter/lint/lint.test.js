import assert from 'node:assert/strict';
import { test } from 'node:test';
import { crd } from '../../support/crds.js';
import { assertFails, customization, interpret } from '../../support/rules.js';
import { run } from '../../support/run.js';

const object = (properties) => ({ type: 'object', properties });
const KIOSKS = crd('shop.example.com/v1', 'Kiosk', 'Namespaced');
KIOSKS.spec.versions[0].schema.openAPIV3Schema = object({
  spec: { ...object({ size: {} }), 'x-kubernetes-preserve-unknown-fields': true },
  status: object({ conditions: { type: 'array', items: object({ type: {}, status: {} }) } }),
});

function check(body, flags = '', preamble = '') {
  const rules = customization({
    healthInterpretation: `${preamble}function InterpretHealth(obj)\n${body}\nend`,
  });
  return run(`interpret -f c.yaml --check --crd crd.json ${flags}`, {
    files: { 'c.yaml': rules, 'crd.json': KIOSKS },
  });
}

for (const [body, warning] of [
  ['if obj.spec then ready = true end\nreturn ready', /c.yaml:10: ready is global and can be read/],
  ['total = (total or 0) + 1 return true', /total is global/],
  ['for _ in pairs(obj) do last = true end return last', /last is global/],
  ['if obj.spec then goto done end set = true ::done:: return set', /set is global/],
  ['local function get() return late end local a = get() late = a return a', /late is global/],
  [
    'local found = obj.kind if obj.spec then found = true why = 1 end return found and why',
    /why is global/,
  ],
  ['local found if obj.spec then found = true why = 1 end return found or why', /why is global/],
  ['type = obj.kind return type == "Kiosk"', /type is one of Lua's own globals/],
  ['for _, each in obj.spec.items do end return true', /write ipairs\(obj.spec.items\)/],
  [
    'local items = obj.spec.items or {} for _ in items do end return true',
    /items is not an iterator/,
  ],
  ['for _, row in ipairs(obj.spec.items) do for _ in row do end end return true', /row is not an/],
  ['for _ = 1, #obj.kind do last = true end return last', /last is global/],
  [
    'local s = obj.status or {} return not s.conditions and obj.status.conditions',
    /obj.status is nil/,
  ],
  ['print(obj) return obj.status.conditions', /obj.status is nil/],
  ['return next(obj.status) ~= nil', /obj.status is nil/],
  ['return obj.status.conditions ~= nil', /fails where obj.status is nil/],
  ['local s = obj["status"] return s.conditions ~= nil', /fails where s is nil/],
  ['return obj.status ~= nil or obj.status.conditions', /obj.status is nil/],
  ['if obj.status == nil then print("none") end return obj.status.conditions', /obj.status is nil/],
  [
    'if type(obj) ~= "table" then return false end return obj.status.conditions',
    /obj.status is nil/,
  ],
  ['assert(obj, "no object") return obj.status.conditions', /obj.status is nil/],
  [
    'local n = obj.status and #obj.status.conditions or 0 return n >= 0 and obj.status.conditions',
    /obj.status is nil/,
  ],
  [
    'for _ in ipairs(obj.status and obj.status.conditions or {}) do end return obj.status.conditions',
    /obj.status is nil/,
  ],
  ['if not obj.spec then return end return true', /returns nil/],
  ['if not obj.spec then return nil end return true', /returns nil/],
  ['local ready = true return raedy', /raedy is not defined; did you mean "?ready/i],
  ['return table.unpack({true})', /does not have table.unpack/],
  [
    'local k = require("kube") return k.getPodDependency(obj)',
    /kube.getPodDependency is not defined/,
  ],
  ['return obj.kind:gsub("a", "b")', /string.gsub is disabled/],
  ['local a, b = 1, 2 a, b = b, a return a', /one by one/],
  ['if obj then return true end', /can end without returning/],
  ['while true do if obj then break end return true end', /can end without returning/],
  [
    'local s = obj.status or {} for _, c in ipairs(s.conditions) do return c.typ end return false',
    /no field status.conditions\[\].typ; did you mean "?type/i,
  ],
]) {
  test(`lint warns of: ${body}`, async () => {
    const { code, stderr } = await check(body);
    assert.match(stderr, warning);
    assert.equal(code, 0);
    assertFails(await check(body, '--strict'), warning);
  });
}

for (const [body, preamble] of [
  ['seen = seen + 1 return helper(seen)', 'seen = 0 function helper() return true end '],
  ['return (table.unpack or unpack)({true})'],
  ['if obj then return true elseif obj.kind then error("no") else do return false end end'],
  ['while true do for _ = 1, 2 do break end return true end'],
  ['local t = {a = 1} t.a, t.b = t.b, t.a return true'],
  ['a, b = b, a return true', 'local a, b = 1, 2 '],
  [
    'for i = 1, 2 do goto continue ::continue:: end return obj.spec.anything or obj.metadata.labels.app',
  ],
  ['local s = obj.status s = {other = 1} return s.other'],
  ['ready = true return ready'],
  ['local function none() return nil end return none() == nil'],
  ['local n = obj.status and #obj.status.conditions or 0 return n > 0 and obj.status.conditions'],
  [
    'local t = obj.status and obj.status.conditions[1].type or "" if t ~= "Ready" then return false end return obj.status.conditions',
  ],
  ['local all = obj.status and obj.status.conditions or nil return all and obj.status.conditions'],
  [
    'local all = obj.status and obj.status.conditions or {} if #all == 0 then return false end return obj.status.conditions',
  ],
  [
    'local all = obj.status and obj.status.conditions or {} for _ in ipairs(all) do return obj.status.conditions end return false',
  ],
  ['local function has() return obj.status ~= nil end return has() and obj.status.conditions'],
  ['a = a.b or {} return a.c and #a > 0', 'local a '],
  ['if obj.spec then ready = true else ready = false end return ready'],
  ['if not obj.spec then return false else ready = true end return ready'],
  ['for _ in pairs(obj) do each = true if each then return true end end return false'],
  ['while true do found = true break end return found'],
  ['fill() return filled', 'function fill() filled = true end '],
  ['limit = 1 return below()', 'local function below() return limit > 0 end '],
  ['pcall(function() tried = true end) return tried'],
  ['local found = false for _ in pairs(obj) do found = true why = 1 end return found and why'],
  [
    'local at if obj.spec then why = 1 at = obj.kind end if at ~= nil then return why end return false',
  ],
  ['unread = true return true'],
  ['for _ = 1, 2 do last = true end return last'],
  ['return unpack({true})', 'unpack = unpack or function() end '],
  ['assert(obj.status ~= nil, "no status") return obj.status.conditions'],
  ['return (obj.status or {}).conditions and obj.status.conditions'],
  [
    'local s = obj.status or {} if s.conditions == nil then return false end return obj.status.conditions',
  ],
  ['for _ in next, obj.spec do end for _ in obj.kind:gmatch(".") do end return true'],
  ['for _ in own.each do end return true', 'local own = { each = function() end } '],
  ['return obj.status ~= nil and obj.status.conditions ~= nil'],
  [
    'if not obj.status or not obj.status.conditions then return false end return obj.status.conditions',
  ],
  ['if obj.status == nil then obj.status = {} end return obj.status.conditions'],
  ['local s = obj.status if s then return obj.status.conditions end return false'],
  [
    'local has = obj.status ~= nil if has == false then return has end return obj.status.conditions',
  ],
  ['local all = obj.status and obj.status.conditions return all ~= nil and obj.status.conditions'],
  ['local has = false if obj.status then has = true end return has and obj.status.conditions'],
  ['return type(obj.status) == "table" and obj.status.conditions'],
  ['return has(obj) and obj.status.conditions', 'local function has(o) return o.status end '],
]) {
  test(`lint accepts: ${body}`, async () => {
    const { code, stderr } = await check(body, '--strict', preamble);
    assert.deepEqual([stderr, code], ['', 0]);
  });
}

test('--diff shows what a rule changed, and the empty field that it dropped', async () => {
  const script = 'function AggregateStatus(obj) obj.status = {ready = 1} return obj end';
  const { stdout } = await interpret('statusAggregation', script, {
    object: 'spec: {size: 1, volume: {}}\n',
    flags: '--diff',
  });
  assert.equal(stdout, '- spec.volume: {}\n+ status: {"ready":1}\n');
});

test('a flag of another mode is rejected', async () => {
  assertFails(
    await run('interpret -f c.yaml --check --observed-file o.yaml'),
    /--observed-file is for running a rule/,
  );
  assertFails(
    await run('interpret -f c.yaml --operation Retain --show-doc'),
    /--show-doc is for editing/,
  );
  assertFails(await run('interpret -f c.yaml --edit --strict'), /--strict is for checking/);
});
