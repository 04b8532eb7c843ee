// The string library of Karmada's Lua.
import { block, luaTable, raises, values } from '../../../support/lua.js';

const nil = undefined;

luaTable('bytes', [
  ['len counts bytes', 'string.len("né")', 3],
  ['len takes a number as its text', 'string.len(6 / 2)', 1],
  ['len refuses nil', 'string.len(nil)', raises(/bad argument #1/)],
  ['sub includes both ends', 'string.sub("abcde", 2, 4)', 'bcd'],
  ['sub counts back from the end', 'string.sub("abcde", -3, -2)', 'cd'],
  ['sub stops at the ends', 'string.sub("abc", 0, 9), string.sub("abc", 3, 2)', values('abc', '')],
  ['sub truncates a position', 'string.sub("abcde", 2.9)', 'bcde'],
  ['reverse turns the bytes round', 'string.reverse("abc")', 'cba'],
  ['upper changes only letters', 'string.upper("web-1")', 'WEB-1'],
  ['upper goes letter by letter', 'string.upper("süß")', 'SÜß'],
  ['lower knows Unicode', 'string.lower("WEB"), string.lower("ÉTÉ")', values('web', 'été')],
  ['byte gives the one at a position', 'string.byte("abc", 2)', 98],
  ['byte gives a range', 'string.byte("abc", 1, 2)', values(97, 98)],
  ['byte without a position gives all', 'string.byte("abc")', values(97, 98, 99)],
  ['byte gives nothing beyond the end', 'string.byte("abc", 4)', values()],
  ['char joins bytes', 'string.char(104, 105)', 'hi'],
  ['char keeps the lowest 8 bits', 'string.char(256 + 65)', 'A'],
]);

/** Upper-cases a string of 1,000,000 bytes, followed by `extra`. */
const upperOfMillion = (extra) =>
  block(`local s = "a"
    for i = 1, 6 do s = s .. s .. s .. s .. s; s = s .. s end
    return #string.upper(s .. "${extra}")`);

luaTable('size', [
  ['a million bytes are allowed', upperOfMillion(''), 1_000_000],
  ['one more is refused', upperOfMillion('a'), raises()],
]);

luaTable('find and match', [
  ['find gives the first and last position', 'string.find("web-12", "%d+")', values(5, 6)],
  ['find adds the captures', 'string.find("k=v", "(%a)=(%a)")', values(1, 3, 'k', 'v')],
  ['find gives nil for a miss', 'string.find("web", "%d")', nil],
  ['find starts at a position', 'string.find("abab", "a", 2)', values(3, 3)],
  ['find takes a plain string', 'string.find("a.%f", ".%f", 1, true)', values(2, 4)],
  ['find puts an empty pattern first, from any start', 'string.find("abc", "", 3)', values(1, 0)],
  ['match gives the whole match', 'string.match("web-12", "%d+")', '12'],
  [
    'match gives the captures instead',
    'string.match("app:v2", "^(.-):(.*)$")',
    values('app', 'v2'),
  ],
  ['match starts at a position', 'string.match("a1b2", "%d", 3)', '2'],
  ['an empty capture is a position', 'string.match("abc", "b()")', 3],
  ['%b matches balanced brackets', 'string.match("f(a(b))c", "%b()")', '(a(b))'],
  ['%z is the zero byte', 'string.find("a\\0", "%z")', values(2, 2)],
  ['%g is only the letter g', 'string.match("big", "%g")', 'g'],
  ['%f is only the letter f', 'string.match("a fox", "%f[%a]")', 'fo'],
]);

const matches = (text, pattern, name = 'gmatch') =>
  block(`local found = {}
    for match in string.${name}("${text}", "${pattern}") do found[#found + 1] = match end
    return found`);

luaTable('gmatch', [
  ['gives each match in turn', matches('a,bc,d', '[^,]+'), ['a', 'bc', 'd']],
  ['goes on right after a match', matches('abc', '.'), ['a', 'b', 'c']],
  ['does not overlap', matches('abcde', '..'), ['ab', 'cd']],
  ['gives an empty match right after another', matches('a,b', '[^,]*'), ['a', '', 'b', '']],
  ['matches ^ only at the start', matches('aaa', '^a'), ['a']],
  [
    'gives the captures',
    block('for key, value in ("a=1"):gmatch("(%a)=(%d)") do return key, value end'),
    values('a', '1'),
  ],
  ['is also called gfind', matches('a b', '%a', 'gfind'), ['a', 'b']],
]);

const format = (template, ...args) => `string.format(${[`"${template}"`, ...args].join(', ')})`;

luaTable("format, which is Go's", [
  ['%d truncates towards zero', format('%d', -7.9), '-7'],
  ['a width pads on the left', format('%4d|%4s', 7, '"a"'), '   7|   a'],
  ['- pads on the right', format('%-4s|', '"a"'), 'a   |'],
  ['0 pads after the sign', format('%05d', -42), '-0042'],
  ['+ and space mark a positive number', format('%+d|% d', 1, 1), '+1| 1'],
  ["an integer's precision is its least digits", format('%.3d', 7), '007'],
  ['%x, %X, %o and %b change the base', format('%x %X %o %b', 255, 255, 8, 5), 'ff FF 10 101'],
  ['# adds the prefix', format('%#x', 255), '0xff'],
  ['%x keeps the sign', format('%x', -255), '-ff'],
  ["%x and %X write a string's bytes", format('%x %X', '"jk"', '"jk"'), '6a6b 6A6B'],
  ['%c is a code point', format('%c', 233), 'é'],
  ['%f has six decimals', format('%f', 1.5), '1.500000'],
  ['a precision rounds', format('%.2f', -1.236), '-1.24'],
  ['%e has an exponent', format('%.1e', 1234), '1.2e+03'],
  ['%g has all the digits that it needs', format('%g', 1.23456789), '1.23456789'],
  ['%s and %v write a number as tostring does', format('%s %v', '6 / 2', 0.5), '3 0.5'],
  ['%s writes a boolean', format('%s', true), 'true'],
  ["a string's precision and width count letters", format('%3.2s', '"été"'), ' ét'],
  ["%q escapes in Go's way", format('%q', '"a\\n"'), '"a\\n"'],
  ['%d takes a numeric string', format('%d', '"12"'), '12'],
  ['a missing argument is marked', format('%s %d', '"a"'), 'a %!d(MISSING)'],
  ['a spare argument is dropped', format('%d', 1, 2), '1'],
]);
