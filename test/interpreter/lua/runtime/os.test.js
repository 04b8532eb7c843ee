// The os library of Karmada's Lua.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { luaTable, raises } from '../../../support/lua.js';
import { statusOf } from '../../../support/rules.js';

// A Tuesday.
const TIME = Date.parse('2024-03-05T14:07:09Z') / 1000;
const date = (template) => `os.date("${template}", ${TIME})`;

luaTable('date', [
  ['%Y, %y, %m and %d are the date', date('%Y %y %m %d'), '2024 24 03 05'],
  ['%H, %M and %S are the time', date('%H %M %S'), '14 07 09'],
  ['%I, %p and %P use 12 hours', date('%I %p %P'), '02 PM pm'],
  ['%A and %w are the day of the week', date('%A %w'), 'Tuesday 2'],
  ['%B and %b name the month', date('%B %b'), 'March Mar'],
  ["%c is Go's RFC 822 layout", date('%c'), '05 Mar 24 14:07 UTC'],
  ['%Z and %z are UTC', date('%Z %z'), 'UTC +0000'],
  ['%a is always "mon", a defect of Karmada', date('%a'), 'mon'],
  ['%x is the time, another defect', date('%x'), '14/07/09'],
  ['%% is a percent sign', date('%%'), '%'],
  ['an unknown directive stays as it is', date('%j %T'), '%j %T'],
  [
    '*t gives a table, whose yday is always 0',
    date('*t'),
    { year: 2024, month: 3, day: 5, hour: 14, min: 7, sec: 9, wday: 3, yday: 0, isdst: false },
  ],
]);

const DAY = 24 * 3600;

luaTable('time', [
  ['undoes date', `os.time(${date('*t')})`, TIME],
  ['the default hour is noon', 'os.time({year = 1970, month = 1, day = 1})', DAY / 2],
  [
    'days carry into the next month',
    'os.time({year = 1970, month = 1, day = 33, hour = 0})',
    32 * DAY,
  ],
  ['a string field is ignored', 'os.time({year = 1970, month = 1, day = 1, hour = "3"})', DAY / 2],
  ['needs a table', 'os.time("now")', raises(/bad argument #1/)],
]);

test('without a time, time and date use the present', async () => {
  const earliest = Math.floor(Date.now() / 1000);
  const times = await statusOf('return {os.time(), os.time(os.date("*t"))}');
  const latest = Date.now() / 1000;
  assert.deepEqual(
    times.map((time) => time >= earliest && time <= latest),
    [true, true],
  );
});
