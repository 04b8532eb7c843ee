// The global functions of Karmada's Lua, and its modules.
import { block, luaTable, raises, values } from '../../../support/lua.js';

const nil = undefined;

/** What a `for` loop gives, as `key=value` words. */
const walk = (iterator) =>
  block(`local seen = {}
    for key, value in ${iterator} do seen[#seen + 1] = key .. "=" .. value end
    return table.concat(seen, " ")`);

luaTable('errors', [
  ['assert gives back all its arguments', 'assert(0, "a", "b")', values(0, 'a', 'b')],
  ['assert raises its message, with the line', 'assert(false, "no")', raises(/^<string>:\d+: no$/)],
  ['assert has a default message', 'assert(nil)', raises(/assertion failed!$/)],
  ['error at level 0 adds no line', 'error("stop", 0)', raises(/^stop$/)],
  ['error passes a table on as it is', 'pcall(error, {code = 7})', values(false, { code: 7 })],
  ['pcall forwards arguments and results', 'pcall(math.max, 1, 2)', values(true, 2)],
  [
    "xpcall gives the handler's result",
    'xpcall(function() error("a", 0) end, function(text) return text .. "!" end)',
    values(false, 'a!'),
  ],
  [
    'xpcall forwards no arguments',
    'xpcall(function(...) return select("#", ...) end, print, 1, 2)',
    values(true, 0),
  ],
  ['xpcall needs a handler', 'xpcall(print)', raises(/bad argument #2/)],
]);

luaTable('iteration', [
  ['ipairs stops at the first nil', walk('ipairs({"a", "b", nil, "d", x = "y"})'), '1=a 2=b'],
  ['ipairs needs a table', 'ipairs(nil)', raises(/bad argument #1/)],
  ['pairs goes past a nil', walk('pairs({"a", nil, "c", x = "y"})'), '1=a 3=c x=y'],
  ['pairs needs a table', 'pairs(nil)', raises(/bad argument #1/)],
  [
    'pairs lets fields be removed on the way',
    block(`local t, count = {a = 1, b = 2, c = 3}, 0
      for key in pairs(t) do t[key] = nil; count = count + 1 end
      return count, (next(t))`),
    values(3, nil),
  ],
  ['next gives the first field', 'next({z = 1, a = 2})', values('z', 1)],
  ['next gives the field after a key', 'next({z = 1, a = 2}, "z")', values('a', 2)],
  ['next gives nil after the last', '(next({z = 1}, "z"))', nil],
  ['select counts nils too', 'select("#", nil, nil)', 2],
  ['select gives the arguments from a position', 'select(2, "a", "b", "c")', values('b', 'c')],
  ['select counts back from the end', 'select(-1, "a", "b", "c")', 'c'],
  ['unpack gives every item', 'unpack({"a", "b"})', values('a', 'b')],
  ['unpack gives nil beyond the end', 'unpack({"a", "b"}, 2, 3)', values('b', nil)],
  ["unpack overflows Karmada's stack", 'unpack({}, 1, 6000)', raises()],
]);

luaTable('conversion', [
  ['type names each type', 'type(nil), type(1), type(type)', values('nil', 'number', 'function')],
  ['type needs an argument', 'type()', raises(/bad argument #1/)],
  ['tostring spells nil and booleans', 'tostring(nil), tostring(true)', values('nil', 'true')],
  ['tostring writes a whole number in full', 'tostring(1e15)', '1000000000000000'],
  ['tostring writes the shortest exact digits', 'tostring(0.1 + 0.2)', '0.30000000000000004'],
  [
    'tostring uses an exponent below 1e-4',
    'tostring(1e-4), tostring(1e-5)',
    values('0.0001', '1e-05'),
  ],
  ["tostring spells infinity in Go's way", 'tostring(-1 / 0)', '-Inf'],
  ['tonumber keeps a number', 'tonumber(1.5)', 1.5],
  ['tonumber ignores surrounding space', 'tonumber(" -12 ")', -12],
  ['tonumber reads a fraction', 'tonumber(".5")', 0.5],
  ['tonumber reads hexadecimal', 'tonumber("0x1F")', 31],
  ['tonumber reads a leading zero as decimal', 'tonumber("010")', 10],
  ['tonumber takes a base', 'tonumber("101", 2), tonumber("102", 2)', values(5, nil)],
  ['tonumber refuses a quantity', 'tonumber("100m")', nil],
  ['tonumber refuses other types', 'tonumber(true), tonumber(nil)', values(nil, nil)],
  ['tonumber refuses a whole number beyond 64 bits', 'tonumber("9223372036854775808")', nil],
]);

luaTable('operators', [
  ['strings are added and subtracted as numbers', '"7" + "2", "7" - "2"', values(9, 5)],
  ['and multiplied and divided', '"7" * "2", "7" / "2"', values(14, 3.5)],
  ['and take %, ^ and minus', '"7" % "2", "7" ^ "2", -"7"', values(1, 49, -7)],
  ["arithmetic reads Go's literals", '"1e3" + 0, "0b11" + 0, "-0x10" + 0', values(1000, 3, -16)],
  ['arithmetic allows an underscore between digits', '"1_000" + 0', 1000],
  ['arithmetic refuses a quantity', '"100m" + 1', raises()],
  ['% takes the sign of the divisor', '-7 % 3, 7 % -3', values(2, -2)],
  ['.. refuses nil', '"a" .. obj.absent', raises()],
  ['# refuses nil', '#obj.absent', raises()],
  ['for refuses a string bound', block('for i = 1, "2" do end'), raises()],
  [
    'for with a step of zero skips a rising range',
    block('for i = 1, 2, 0 do return i end'),
    values(),
  ],
]);

luaTable('modules', [
  ['_VERSION is 5.1', '_VERSION', 'Lua 5.1'],
  ['_G holds the globals', '_G.tostring == tostring', true],
  ['require gives a standard library', 'require("math") == math', true],
  ['require loads a module once', 'require("kube") == package.loaded.kube', true],
  [
    'require calls a preloader with the name',
    block('package.preload.mine = function(name) return name .. "!" end return require("mine")'),
    'mine!',
  ],
  ['require knows no other module', 'require("json")', raises(/module json not found/)],
]);

const DISABLED = `collectgarbage dofile getfenv getmetatable load loadfile loadstring module newproxy
  rawequal rawget rawset setfenv setmetatable string.dump string.gsub string.rep package.loadlib`;

luaTable(
  'disabled functions',
  DISABLED.split(/\s+/).map((name) => [
    `${name} exists, and raises`,
    `type(${name}) == "function" and ${name}()`,
    // A working function would raise too, but about its missing arguments.
    raises(new RegExp(`^(?!.*bad argument).*${name.split('.').at(-1)}`)),
  ]),
);

luaTable(
  'with --lua 5.4',
  [
    ['integers and floats differ', 'tostring(4 // 2), tostring(4 / 2)', values('2', '2.0')],
    ['metatables work', 'setmetatable({}, {__index = {a = 1}}).a', 1],
    ['load compiles text', 'load("return 1 + 1")()', 2],
    ['loaded code sees no more than the script', 'load("return io, os.exit")()', values(nil, nil)],
    ['the kube module is there', 'kube.resourceAdd("1", "2")', '3'],
  ],
  { flags: '--lua 5.4' },
);
