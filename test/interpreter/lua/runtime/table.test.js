// The table library of Karmada's Lua.
import { block, luaTable, raises, values } from '../../../support/lua.js';

const nil = undefined;

/** The list `t` after a statement. */
const after = (list, statement) => block(`local t = ${list}; ${statement}; return t`);
const ABC = '{"a", "b", "c"}';

luaTable('getn and maxn', [
  ['getn counts the items, and no fields', 'table.getn({"a", "b", x = 1})', 2],
  ['getn needs a table', 'table.getn(nil)', raises(/bad argument #1/)],
  ['maxn gives the highest filled index', 'table.maxn({"a", nil, "c"})', 3],
  ['maxn of an empty table is 0', 'table.maxn({})', 0],
]);

luaTable('insert', [
  ['appends', after(ABC, 'table.insert(t, "x")'), ['a', 'b', 'c', 'x']],
  ['at a position moves the rest up', after(ABC, 'table.insert(t, 1, "x")'), ['x', 'a', 'b', 'c']],
  ['at the last position too', after(ABC, 'table.insert(t, 3, "x")'), ['a', 'b', 'x', 'c']],
  ['beyond the end leaves a gap', `#${after(ABC, 'table.insert(t, 6, "x")')}`, 6],
  ['needs a value', 'table.insert({})', raises(/wrong number of arguments/)],
  ['needs a table', 'table.insert(nil, 1)', raises(/bad argument #1/)],
]);

const removing = (args) => block(`local t = ${ABC}; return table.remove(${args}), t`);

luaTable('remove', [
  ['takes the last item', removing('t'), values('c', ['a', 'b'])],
  ['at a position closes the gap', removing('t, 1'), values('a', ['b', 'c'])],
  ['beyond the end takes nothing', removing('t, 4'), values(nil, ['a', 'b', 'c'])],
  ['at position 0 takes the last item', removing('t, 0'), values('c', ['a', 'b'])],
  ['takes nothing from an empty list', 'table.remove({})', nil],
]);

const joiningSoMany = (count) =>
  `#table.concat(${after('{}', `for i = 1, ${count} do t[i] = "a" end`)})`;

luaTable('concat', [
  ['joins with nothing between', `table.concat(${ABC})`, 'abc'],
  ['joins with a separator', `table.concat(${ABC}, ", ")`, 'a, b, c'],
  ['writes numbers as tostring does', 'table.concat({6 / 2, 0.5}, " ")', '3 0.5'],
  ['starts at a position', `table.concat(${ABC}, "", 2)`, 'bc'],
  ['ends at a position', `table.concat(${ABC}, "", 1, 2)`, 'ab'],
  ['stops at the end of the list', `table.concat(${ABC}, "", 2, 9)`, 'bc'],
  ['gives nothing from beyond the end', `table.concat(${ABC}, "", 4)`, ''],
  ['gives nothing for an empty list', 'table.concat({}, ",")', ''],
  [
    'refuses a boolean',
    'table.concat({"a", true})',
    raises(/invalid value \(boolean\) at index 2/),
  ],
  ['joins 2,500 items', joiningSoMany(2500), 2500],
  ["overflows Karmada's stack with 2,600", joiningSoMany(2600), raises()],
]);

luaTable('sort', [
  ['puts numbers in rising order', after('{10, 2, 1}', 'table.sort(t)'), [1, 2, 10]],
  ['compares strings by byte', after('{"a2", "a10", "B"}', 'table.sort(t)'), ['B', 'a10', 'a2']],
  [
    'follows a comparison',
    after('{1, 3, 2}', 'table.sort(t, function(a, b) return a > b end)'),
    [3, 2, 1],
  ],
  [
    'keeps the order of equals in a short list',
    after('{"bb", "z", "aa", "y"}', 'table.sort(t, function(a, b) return #a < #b end)'),
    ['z', 'y', 'bb', 'aa'],
  ],
  ['cannot compare a number with a string', 'table.sort({1, "a"})', raises(/attempt to compare/)],
  ['refuses nil as the comparison', 'table.sort({2, 1}, nil)', raises(/bad argument #2/)],
]);
