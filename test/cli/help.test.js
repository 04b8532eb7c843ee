import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../support/run.js';

/** Each heading of a list of commands, with the rows under it. */
async function listsIn(line) {
  const { code, stdout } = await run(line);
  assert.equal(code, 0);
  return Array.from(stdout.matchAll(/^(?!Usage)(.+):\n((?: {2}.+\n)+)/gm), ([, title, rows]) => ({
    title,
    rows: rows.trimEnd().split('\n'),
  }));
}

const nameIn = (row) => row.trim().split(/ {2,}/)[0];

test('help groups the commands by job', async () => {
  const lists = await listsIn('--help');
  assert.deepEqual(
    lists.map(({ title, rows }) => [title, nameIn(rows[0])]),
    [
      ['Review a change', 'plan'],
      ['Find what is wrong', 'status'],
      ['Drain and come back', 'failover evict'],
      ['Rebalance', 'rebalance'],
      ['Autoscale', 'fhpa explain'],
      ['Test rules', 'interpret'],
      ['Other commands', 'snapshot'],
    ],
  );
});

test('each command is listed once, and the summaries line up across the jobs', async () => {
  const rows = (await listsIn('--help')).flatMap((list) => list.rows);
  assert.equal(new Set(rows.map(nameIn)).size, rows.length);
  assert.equal(new Set(rows.map((row) => row.search(/[A-Z]/))).size, 1);
});

test("a group's help lists only its own commands", async () => {
  const lists = await listsIn('rules --help');
  assert.deepEqual(
    lists.map(({ title, rows }) => [title, rows.map(nameIn)]),
    [['Test rules', ['rules test', 'rules diff', 'rules init']]],
  );
});
