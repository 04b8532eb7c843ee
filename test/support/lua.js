// Tables of Lua expressions. A table runs as one script, because starting a script is what is slow.
import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import { statusOf } from './rules.js';

const [RAISES, VALUES, ABOUT] = ['raises', 'values', 'about'].map(Symbol);

/** Expects an error, and a message that matches if a pattern is given. */
export const raises = (pattern = /./) => ({ [RAISES]: pattern });

/** Expects this many values, where nil is `undefined`. Anything else expects one value. */
export const values = (...list) => ({ [VALUES]: list });

/** Expects one number, whose last digits may differ. */
export const about = (number) => ({ [ABOUT]: number });

/** Statements that end in a `return`, as an expression. */
export const block = (statements) => `(function() ${statements} end)()`;

// The values get string keys, because a list cannot hold nil.
const HARNESS = `local kube = require("kube")
local function outcome(ok, ...)
  if not ok then return {problem = ...} end
  local result = {count = select("#", ...)}
  for index = 1, result.count do result["value" .. index] = (select(index, ...)) end
  return result
end`;

function check({ problem, count, ...result }, expected) {
  if (expected?.[RAISES]) {
    assert.match(problem ?? '', expected[RAISES]);
    return;
  }
  assert.equal(problem, undefined);
  const actual = Array.from({ length: count }, (_, index) => result[`value${index + 1}`]);
  if (expected?.[ABOUT] === undefined) {
    assert.deepEqual(actual, expected?.[VALUES] ?? [expected]);
  } else {
    assert.ok(Math.abs(actual[0] - expected[ABOUT]) < 1e-12, `${actual[0]} is too far off`);
  }
}

/** Each row is a rule, an expression and what it gives. `kube` is the kube module. */
export function luaTable(title, rows, options) {
  describe(title, () => {
    let outcomes;
    before(async () => {
      const calls = rows.map(([, code]) => `outcome(pcall(function() return ${code} end)),`);
      outcomes = await statusOf(`${HARNESS}\nreturn {\n${calls.join('\n')}\n}`, options);
    });
    rows.forEach(([rule, , expected], index) => {
      test(rule, () => check(outcomes[index], expected));
    });
  });
}

/** A JSON value as a Lua expression. */
export function toLua(value) {
  if (Array.isArray(value)) return `{${value.map(toLua).join(', ')}}`;
  if (typeof value !== 'object') return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => `["${key}"] = ${toLua(field)}`);
  return `{${fields.join(', ')}}`;
}
