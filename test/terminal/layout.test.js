import assert from 'node:assert/strict';
import { test } from 'node:test';
import stringWidth from 'string-width';
import { heightOf, truncateLine, wrapLine } from '../../src/terminal/fit.ts';
import { fittedTable, line, table, textOf, toned } from '../../src/terminal/lines.ts';
import { widthOf } from '../../src/terminal/text-width.ts';
import { run } from '../support/run.js';

test('the shortcut for narrow characters agrees with string-width', () => {
  for (let code = 0x20; code < 0x3100; code += 1) {
    const character = String.fromCodePoint(code);
    assert.equal(widthOf(character), stringWidth(character), `U+${code.toString(16)}`);
  }
});

test('a table aligns wide and combining characters', () => {
  const rows = [
    ['北京', 'a'],
    ['paris', 'b'],
    ['e\u0301', 'c'],
  ];
  assert.deepEqual(table(rows, 1).map(textOf), ['北京  a', 'paris b', 'e\u0301     c']);
});

test('a table that is too wide only on the screen becomes blocks', () => {
  const rows = [
    ['N', 'ZONE'],
    ['a', '北京朝阳'],
  ];
  assert.deepEqual(fittedTable(rows, 12).map(textOf), ['N   ZONE', 'a   北京朝阳']);
  assert.deepEqual(fittedTable(rows, 11).map(textOf), ['a', '  zone: 北京朝阳']);
});

for (const [text, width, rows] of [
  ['one two three', 7, ['one two', 'three']],
  ['  one  two three', 10, ['  one  two', 'three']],
  ['abcdefgh', 3, ['abc', 'def', 'gh']],
  ['集群没有就绪', 5, ['集群', '没有', '就绪']],
  ['cafe\u0301 the\u0301 lait', 8, ['caf\u00e9 th\u00e9', 'lait']],
]) {
  test(`wraps "${text}" at ${width}`, () => {
    assert.deepEqual(wrapLine(line(text), width).map(textOf), rows);
  });
}

test('a tone carries over a break', () => {
  const rows = wrapLine(line('ok ', toned('bad', '集群 没有')), 7);
  const bad = rows.map((spans) => textOf(spans.filter(({ tone }) => tone === 'bad')));
  assert.deepEqual(bad, ['集群', '没有']);
});

test('a truncated line never passes the width', () => {
  const cut = (text, width) => textOf(truncateLine(line(text), width));
  assert.equal(cut('abcdef', 6), 'abcdef');
  assert.equal(cut('abcdefg', 6), 'abcde…');
  assert.equal(cut('集群没有就绪', 6), '集群…');
  assert.equal(cut('a 集群没有', 7), 'a 集群…');
  assert.equal(cut('集群', 2), '…');
});

test('the height of a line counts its indentation and its wide characters', () => {
  assert.equal(heightOf([], 10), 1);
  assert.equal(heightOf(line('集群没有就绪'), 12), 1);
  assert.equal(heightOf(line('  集群没有就绪'), 6), 3);
});

test('help stays within 80 columns above its examples', async () => {
  const { stdout } = await run('interpret --help');
  const [description] = stdout.split('Examples:');
  const widths = description.split('\n').map(widthOf);
  assert.ok(Math.max(...widths) > 70 && Math.max(...widths) <= 80, description);
});
