// The math library of Karmada's Lua.
import { about, block, luaTable, raises, values } from '../../../support/lua.js';

const { E, PI } = Math;

luaTable('rounding and remainders', [
  ['floor rounds down', 'math.floor(2.7), math.floor(-2.2), math.floor(2)', values(2, -3, 2)],
  ['ceil rounds up', 'math.ceil(2.2), math.ceil(-2.7), math.ceil(2)', values(3, -2, 2)],
  ['floor gives a double, which does not wrap', 'math.floor(2^62) * math.floor(4) == 2^64', true],
  ['abs drops the sign', 'math.abs(-2.5), math.abs(2)', values(2.5, 2)],
  ['modf splits towards zero', 'math.modf(-2.25)', values(-2, -0.25)],
  ['fmod takes the sign of the dividend', 'math.fmod(-7, 3), math.fmod(7, -3)', values(-1, 1)],
  ['mod takes the sign of the divisor', 'math.mod(-7, 3), math.mod(7, -3)', values(2, -2)],
  ['max gives the largest', 'math.max(2, 9, -10)', 9],
  ['min gives the smallest', 'math.min(2, 9, -10)', -10],
  ['max needs an argument', 'math.max()', raises()],
  ['min refuses nil', 'math.min(1, nil)', raises(/bad argument #2/)],
  ['a numeric string is a number', 'math.floor("2.5"), math.max("10", 9)', values(2, 10)],
  ['another string is not', 'math.floor("2Gi")', raises(/bad argument #1/)],
]);

luaTable('powers and logarithms', [
  ['pow raises to a power', 'math.pow(2, 10)', 1024],
  ['sqrt gives the root', 'math.sqrt(6.25)', 2.5],
  ['sqrt of a negative is NaN', 'tostring(math.sqrt(-1))', 'NaN'],
  ['exp raises e', 'math.exp(2)', about(E * E)],
  ['log is natural', 'math.log(2)', about(Math.LN2)],
  ['log ignores a base', 'math.log(2, 2)', about(Math.LN2)],
  ['log10 is decimal', 'math.log10(100)', about(2)],
  ["log10(1e15) falls just short of 15, as Go's does", 'math.floor(math.log10(1e15))', 14],
  ['frexp gives a fraction from 0.5, and an exponent', 'math.frexp(8)', values(0.5, 4)],
  ['frexp keeps the sign', 'math.frexp(-0.375)', values(-0.75, -1)],
  ['frexp of zero is zero', 'math.frexp(0)', values(0, 0)],
  ['ldexp multiplies by a power of two', 'math.ldexp(0.75, 3)', 6],
  ['ldexp reaches the largest exponent', 'math.ldexp(0.5, 1024) == 2^1023', true],
  ['huge is the largest finite number', 'math.huge', Number.MAX_VALUE],
]);

luaTable('angles', [
  ['pi is a half turn', 'math.pi', PI],
  ['deg converts from radians', 'math.deg(math.pi / 2)', about(90)],
  ['rad converts from degrees', 'math.rad(90)', about(PI / 2)],
  ['sin of 30 degrees is a half', 'math.sin(math.pi / 6)', about(0.5)],
  ['cos of 60 degrees is a half', 'math.cos(math.pi / 3)', about(0.5)],
  ['tan of 45 degrees is 1', 'math.tan(math.pi / 4)', about(1)],
  ['asin undoes sin', 'math.asin(0.5)', about(PI / 6)],
  ['acos undoes cos', 'math.acos(0.5)', about(PI / 3)],
  ['atan undoes tan, and ignores a second argument', 'math.atan(1, -1)', about(PI / 4)],
  ['atan2 takes y, then x', 'math.atan2(1, -1)', about((3 * PI) / 4)],
  ['sinh of log 2 is (2 - 1/2) / 2', 'math.sinh(math.log(2))', about(0.75)],
  ['cosh of log 2 is (2 + 1/2) / 2', 'math.cosh(math.log(2))', about(1.25)],
  ['tanh is sinh over cosh', 'math.tanh(math.log(2))', about(0.6)],
]);

/** The distinct results of many draws. The chance of missing one of three is below 1e-80. */
const drawn = (call) =>
  block(`local seen, list = {}, {}
    for i = 1, 500 do seen[${call}] = true end
    for value in pairs(seen) do list[#list + 1] = value end
    table.sort(list)
    return list`);

luaTable('random numbers', [
  ['random() is from 0, and below 1', drawn('math.floor(math.random() * 2)'), [0, 1]],
  ['random(n) is from 1 to n', drawn('math.random(3)'), [1, 2, 3]],
  ['random(m, n) includes both ends', drawn('math.random(4, 6)'), [4, 5, 6]],
  ['random refuses an empty range', 'math.random(0)', raises()],
  ['randomseed gives nothing', 'math.randomseed(7)', values()],
  ['randomseed needs a number', 'math.randomseed()', raises(/bad argument #1/)],
]);
